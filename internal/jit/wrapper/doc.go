// Package wrapper makes native wrappers: the machine code through which compiled code calls a JNI method
// or a foreign function without passing through Go.
//
// A wrapper is its method's compiled code, and callers know nothing of it. For int add(int, int) it does this:
//
//	push a frame.Record, and set the stack's Position     others can now walk the stack
//	count the call against the admission
//	switch to C's stack, and load the JNIEnv, the class and the two ints
//	leave Java state
//	call the function
//	enter Java state
//	switch back, and return the result
//
// It finds its method in AX, so all methods of one shape have the same bytes, and share a wrapper. That
// is never freed, as C's stack may hold an address in it.
//
// # Admission
//
// C may block or run for ever, so to Go's scheduler it must be a system call. Beginning and ending one
// costs several times what the wrapper does. So one system call covers many calls of C, and the compiled
// code between them. The first wrapper stops for an admission: Go readies the thread for C, begins the
// system call, and resumes the wrapper. The admission ends at the next stop, whatever that is for, or after
// a number of calls. Meanwhile Go's collector and scheduler go on without the thread, and so:
//
//   - Machine code never runs Go code without a stop.
//   - What machine code reads of Go's heap stays reachable until the Java world next stops.
//
// # Everything else is Go's
//
// If C calls a function of JNIEnv that needs Go, makes an upcall or crashes, package c "returns" to the
// wrapper, which stops. The interpreter then takes the call over as if it had begun it, and runs the method
// to its end. So only Go makes local references or exceptions, and a wrapper looks for neither. The same
// happens if the world is stopping when C returns, or another thread has asked something of this one.
package wrapper
