package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const javaUsage = `Usage: gojava [options] <main class> [args...]
       gojava [options] -jar <file> [args...]
       gojava [options] -m <module>[/<main class>] [args...]
       gojava [options] <source file>.java [args...]

Runs a Java program on the class library of an installed JDK (8, 11, 17, 21 or 25).

Where classes come from:
  -cp, -classpath, --class-path <path>  folders, JARs and folder/*, separated by colons;
                                        by default CLASSPATH, or else the current folder
  -Xbootclasspath/p:<path>              search before the class library, on any JDK
  -Xbootclasspath/a:<path>              search after the class library
  -Xbootclasspath:<path>                replace the class library with a JDK 8 rt.jar
  -Djava.ext.dirs=<folders>             JARs for the extension or platform loader, on any JDK
  -p, --module-path <path>              and --add-modules, --add-opens, --add-exports,
                                        --add-reads, --patch-module, --limit-modules
  --list-modules, -d <module>           list the modules, or describe one, and stop
  --validate-modules, --dry-run         check the module path, or load the main class, and stop

Running:
  -D<name>=<value>                      set a system property
  -ea, -da[:<class>|:<package>...]      turn assertions on or off; -esa, -dsa for the JDK's
  -Xmx<size>, -Xms<size>, -Xss<size>    largest heap, first heap, thread stack: 512m, 2g
  -Xint, -Xcomp                         only interpret, or compile at the first call
  -javaagent:<jar>[=<options>]          start an agent of java.lang.instrument
  -agentlib:jdwp=<options>              listen for a debugger, or connect to one, as in java
  -Xverify:remote|all|none              which classes to verify
  --enable-preview, --source <release>  as in java
  -verbose:class, -verbose:gc           log on standard output, in java's format
  -Xlog:<tags>[:<file>]                 log gc, class+load, class+unload or startuptime
  -XX:<flag>                            HotSpot's flags; those that only tune it have no effect
  -XshowSettings[:<category>]           print properties, locale and VM settings first
  @<file>                               read arguments from a file
  -version, --version, -help, --help    on standard error with one dash, else standard output
`

// flagUsages is pflag's list, which would suggest that an optional value can be a word of its own.
func flagUsages(flags *pflag.FlagSet) string {
	text := flags.FlagUsages()
	flags.VisitAll(func(flag *pflag.Flag) {
		value, _ := pflag.UnquoteUsage(flag)
		theirs := fmt.Sprintf(" %s[=%q]", value, flag.NoOptDefVal)
		text = strings.Replace(text, theirs, fmt.Sprintf("%-*s", len(theirs), "[="+value+"]"), 1)
	})
	return text
}

// usage returns the help text, with whatever flags and subcommands cmd declares.
func usage(cmd *cobra.Command) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\ngojava's own options:\n%s", javaUsage, flagUsages(cmd.Flags()))
	text.WriteString("\nCommands, as the first word only:\n")
	cmd.InitDefaultCompletionCmd("completion")
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&text, "  %-12s%s\n", sub.Name(), sub.Short)
		}
	}
	text.WriteString("\n\"gojava <command> --help\" describes a command. Each of gojava's own options is also a variable,\n" +
		"as in GOJAVA_EXPLAIN=all, and a setting in ~/.config/gojava/config.toml.\n")
	return text.String()
}
