package main

import (
	"bufio"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gojava/internal/explain/advice"
	"gojava/internal/explain/search"
	"gojava/internal/trace"
)

func newWhichCommand() *cobra.Command {
	return inspecting(&cobra.Command{
		Use:   "which [options] [application] <class or resource>",
		Short: "List every copy of a class or resource, and say which one wins",
		Long: "Lists every copy of a class or resource that the bootstrap, extension or platform, and\n" +
			"application loaders have, in search order, and says whether the hidden ones differ.\n\n" +
			pathOptions + "\n\nThe exit status is 0 if a copy wins, 1 if none does, and 2 if it could not look.",
		Example: `  gojava which -cp 'out:lib/*' org.slf4j.Logger
  gojava which -jar app.jar META-INF/services/java.sql.Driver
  gojava which -cp '/opt/tomcat/lib/*' shop.war logback.xml
  gojava which --json java.lang.String`,
		ValidArgsFunction: completeClass,
	}, which)
}

func which(in *inspection) error {
	archive := ""
	if len(in.operands) == 2 && (in.path.Open(in.operands[0]).Dead == "" || slices.Contains([]string{".jar", ".war"}, filepath.Ext(in.operands[0]))) {
		archive, in.operands = in.operands[0], in.operands[1:]
	}
	if len(in.operands) != 1 {
		return usageError(in.cmd, "it takes one class or resource, and got %d", len(in.operands))
	}
	if name := in.operands[0]; name == "" || strings.Contains(name, "*") {
		return usageError(in.cmd, "it takes the whole name of a class or resource, and got %q", name)
	}
	if err := in.deploy(archive, ""); err != nil {
		return err
	}
	answer := in.path.Which(in.operands[0])
	out := in.cmd.OutOrStdout()
	switch adviser := (advice.Adviser{Path: in.path}); {
	case in.wantsJSON():
		if err := in.printJSON(answer); err != nil {
			return err
		}
	case len(answer.Copies) > 0:
		buffer := bufio.NewWriter(out)
		answer.Print(buffer, trace.StyleOf(out))
		if unresolved, ok := adviser.Unresolved(answer.File, trace.Party{}); ok && !answer.Found() {
			unresolved.Print(buffer, trace.StyleOf(out), "")
		}
		if err := buffer.Flush(); err != nil {
			return err
		}
	case strings.HasSuffix(answer.File, ".class"):
		class, _ := search.ClassOf(answer.File)
		adviser.Absent(class).Print(in.cmd.ErrOrStderr(), trace.StyleOf(in.cmd.ErrOrStderr()), "")
	default:
		adviser.AbsentResource(answer.File).Print(in.cmd.ErrOrStderr(), trace.StyleOf(in.cmd.ErrOrStderr()), "")
	}
	if !answer.Found() {
		return statusNo
	}
	return nil
}
