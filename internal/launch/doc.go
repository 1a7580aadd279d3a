// Package launch turns a java command line into a [config.Config].
//
// It works in two steps, as java does. [Split] does the launcher's part: it expands argument files,
// finds where the options end, and puts each in the VM's spelling, which needs no JDK.
// [Line.Configure] does the VM's part: it gives each option its meaning on the release in use.
//
// # An example
//
// With JAVA_TOOL_OPTIONS=-Xmx1g, and a file opts that holds "-cp lib/* -Xmx64m", the command line
//
//	@opts app.Main -Xmx2g
//
// is split into the options "-Djava.class.path=lib/a.jar:lib/b.jar" and "-Xmx64m", the main class
// app.Main, and one argument for the program, "-Xmx2g". Configure applies the variable's option before
// the line's, so the heap gets 64 MiB.
//
// # The order of options
//
// A later option overrides an earlier one. They apply in this order:
//
//  1. gojava's settings
//  2. the file that -XX:Flags names
//  3. JAVA_TOOL_OPTIONS
//  4. JDK_JAVA_OPTIONS, from JDK 9 on
//  5. the command line, with its argument files
//  6. _JAVA_OPTIONS
//
// A builder (builder.go) offers each to one family of options after another (options.go). A -XX flag
// is looked up in the release's table, in package flags, and gets its effect in effects.go. What gojava
// accepts and ignores is listed in idle.go. Rules that involve several options come last.
package launch
