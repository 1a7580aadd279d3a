package jit

// Run runs compiled code until the context's Serve reports false.
func Run(cx *Context)

var _ = serve // Linters do not read assembly.

// serve is called by Run.
func serve(cx *Context) bool {
	if cx.Reason == helping {
		cx.help()
		return true
	}
	return cx.Serve()
}
