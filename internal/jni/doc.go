// Package jni is the Java Native Interface: it calls native methods that are written in C, and is the
// JNIEnv and JavaVM that they call back. Package c does the crossing.
//
// # States
//
// A thread leaves Java state for as long as C runs, so no collection waits for C. Each function of
// JNIEnv enters it again. As objects never move, C may be given the address of an array's elements,
// and the functions that only read, write or copy primitives need not enter Go at all (direct_amd64.s).
//
// Compiled code calls a hot method's function by itself, and this package takes the call over if C needs Go (compiled.go).
//
// # References
//
// A jobject holds its object's [heap.Ref] outright, beside the place in a table that keeps the
// object alive. The object 0x5000, in the seventh place of a thread's local references, is:
//
//	0x00005000 0000001d
//	  Ref        7<<2 | local
//
// So using a reference reads no table. A native method's arguments are roots already, and all have
// place 0. Only a weak reference lacks the Ref, which the collector may clear in its table.
//
// A jmethodID is a [class.MethodID], and a jfieldID packs a field's class, slot and offset. Neither
// takes memory, or keeps a class from being unloaded.
package jni
