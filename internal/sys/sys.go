// Package sys is the operating system as the VM needs it: files, accounts, signals, limits, the
// environment and kernel threads. Its sub-packages have pages of memory, sockets, processes, and the
// waking of blocked calls. It knows nothing of Java, and its errors are errno values.
//
// Go's runtime changes the process before main begins. It catches nearly every signal, raises the
// limit on open files, obeys variables such as GODEBUG, and ends the process if it cannot have a
// thread or memory. This package has the means to undo each of these, and package main applies them.
package sys
