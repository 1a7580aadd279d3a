// Package classfile turns the bytes of a class file into a checked structure (JVMS §4.1 to §4.8).
//
// A class file is a constant pool, then the class, its fields and its methods, which name all else by
// an index into the pool. Whatever is optional, code included, is an attribute: a name and some bytes.
//
// # A File is a view
//
// Most of a class is never used, so [Parse] decodes little, and takes a handful of allocations. It
// notes where each constant starts, and a [Pool] follows indexes when it is asked. For the operand of
// "invokevirtual #7", [Pool.Member] reads:
//
//	#7  Methodref    #8, #9
//	#8  Class        #10       #10 Utf8 "java/io/PrintStream"
//	#9  NameAndType  #11, #12  #11 Utf8 "println"  #12 Utf8 "(I)V"
//
// The three strings that it returns point into the file's bytes, and stay in modified UTF-8.
// Attributes too are decoded only when asked for. No accessor panics, whatever the bytes: an index
// that names the wrong kind of constant gives a zero value. A File is never changed after Parse, so
// threads may share it.
//
// # Format checking
//
// Parse makes the checks of JVMS §4.8 (check_*.go) as it reads, in HotSpot's order and words, since a
// program sees the first fault's message. The parser keeps that fault and then has no bytes left, so
// the reads that follow give zeros and need no error check each. The boot classes are trusted, and
// skip most checks. The instructions are checked later, by package verify.
package classfile
