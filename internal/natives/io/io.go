// Package io holds the natives of java.io, and those of java.util that ask the operating system:
// the default time zone and the locks of the preferences store.
//
// Descriptors are opened close-on-exec, as nothing else keeps them from a child process.
package io

import (
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

// Tables returns the package's natives.
func Tables(host *native.Host) []native.Table {
	return append(streamTables(host),
		fileSystemTable(host), consoleTable(), consoleImplTable(), objectInputTable(), objectOutputTable(),
		timeZoneTable(host), preferencesTable(host), logFileTable())
}

// blocking makes system calls outside Java state, and again if they are interrupted.
func blocking(t *java.Env, call func() error) (err error) {
	t.Blocking(func() { err = sys.Retry(call) })
	return err
}

// ioException turns an errno, if there is one, into the exception that java.io throws.
func ioException(errno error) error {
	if errno == nil {
		return nil
	}
	return throw.New(throw.IOException, sys.Strerror(errno))
}
