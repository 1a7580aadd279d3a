package jit

// Run runs compiled code until the context's Serve reports false.
func Run(cx *Context)

// serve is called by Run.
func serve(cx *Context) bool { //nolint:unused // The caller is in assembly.
	if cx.Reason == helping {
		cx.help()
		return true
	}
	return cx.Serve()
}
