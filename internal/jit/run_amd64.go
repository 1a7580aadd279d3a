package jit

// Run runs compiled code until the context's Serve reports false.
func Run(cx *Context)

// serve is called by Run.
func serve(cx *Context) bool { return cx.Serve() } //nolint:unused // The caller is in assembly.
