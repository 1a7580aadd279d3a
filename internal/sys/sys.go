// Package sys is the operating system as the VM needs it: signals, limits, the environment and
// kernel threads. It knows nothing of Java, and its errors are errno values.
//
// Go's runtime changes the process before main begins. It catches nearly every signal, raises the
// limit on open files, obeys variables such as GODEBUG, and ends the process if it cannot have a
// thread or memory. This package has the means to undo each of these, and package main applies them.
package sys
