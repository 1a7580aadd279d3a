// Package recall lets a run reuse what an earlier run of the same program learned about its classes.
//
// A [Memory] has a note for each class. One of the JDK's own library is known by its name, as the memory is kept for one
// build of that. Any other is known by the digest of its file, whichever loader defines it and wherever that found it. A
// note holds none of such a class's text, but the file itself is kept if it was inflated just before, as from a JAR
// (contents.go). A memory is used in four ways, none of which a program can tell:
//
//   - A worker on a spare processor parses the files that the memory has, and translates methods, before they are needed.
//     That defines no class and runs no Java code. A result is taken only by a call with the very same inputs.
//   - The same packed bytes are not inflated again: see package transcript.
//   - A class that has passed verification is not verified again if its proof still holds: see [Memory.Verify].
//   - A method that got hot starts out nearly so, and is compiled as soon as it has run a little.
//
// So a memory of the wrong program, or of an older build of it, costs time and nothing else.
package recall
