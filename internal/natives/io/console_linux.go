package io

import (
	"golang.org/x/sys/unix"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

func consoleTable() native.Table {
	return native.Table{Class: "java/io/Console", Methods: []native.Method{
		{Method: "istty()Z", Func: isInteractive, Until: 21},
		{Method: "ttyStatus()I", Func: terminalStatus, Since: 25},
		{Method: "echo(Z)Z", Func: setEcho, Until: 17},
		{Method: "encoding()Ljava/lang/String;", Func: native.Constant(heap.Null.Value()), Until: 21}, // That of the locale.
	}}
}

func consoleImplTable() native.Table {
	return native.Table{Class: "jdk/internal/io/JdkConsoleImpl", Since: 21, Methods: []native.Method{
		{Method: "echo(Z)Z", Func: setEcho},
	}}
}

func isTerminal(fd int) bool {
	_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil
}

func isInteractive(*java.Env, java.Args) (heap.Value, error) {
	return heap.Bool(isTerminal(unix.Stdin) && isTerminal(unix.Stdout)), nil
}

// terminalStatus returns a bit for each standard stream that is a terminal.
func terminalStatus(*java.Env, java.Args) (heap.Value, error) {
	var status int32
	for fd := range unix.Stderr + 1 {
		if isTerminal(fd) {
			status |= 1 << fd
		}
	}
	return heap.Int(status), nil
}

// setEcho returns the earlier setting.
func setEcho(_ *java.Env, a java.Args) (heap.Value, error) {
	on := a[0].Bool()
	mode, err := unix.IoctlGetTermios(unix.Stdin, unix.TCGETS)
	if err != nil {
		return heap.Void, ioException(err)
	}
	was := mode.Lflag&unix.ECHO != 0
	mode.Lflag &^= unix.ECHO
	if on {
		mode.Lflag |= unix.ECHO
	}
	return heap.Bool(was), ioException(unix.IoctlSetTermios(unix.Stdin, unix.TCSETS, mode))
}
