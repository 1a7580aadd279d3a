package arm64

import "gojava/internal/jit/abi"

// Run runs compiled code from the context's Target, until the server reports false.
func Run(cx *abi.Context, server abi.Server)

func flushCaches(start, end uintptr)

// These two are for Run.
const fromGo = abi.StubFromGo

func serve(server abi.Server) bool { return server.Serve() }

var _, _ = fromGo, serve // Linters do not read assembly.
