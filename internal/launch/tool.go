package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gojava/internal/classpath"
	"gojava/internal/jdk"
)

// SplitTool is Split for the command line of a tool such as javac, whose launcher lies in home/bin.
// A word that starts with -J is an option of java wherever it stands, and the others go to the tool:
//
//	javac -J-Xmx1g A.java   is   java -Xms8m ... -Xmx1g -m jdk.compiler/com.sun.tools.javac.Main A.java
func SplitTool(launcher jdk.Launcher, home string, args []string, own OwnFlags) (*Line, error) {
	options := toolOptions(launcher, home)
	var toolArgs []string
	given := words{args: args, literal: !launcher.ExpandsArgFiles}
	for {
		word, ok, err := given.next()
		if err != nil {
			return nil, err
		}
		if !ok {
			break
		}
		switch option, forVM := strings.CutPrefix(word, "-J"); {
		case !forVM:
			toolArgs = append(toolArgs, word)
		case option == "":
			return nil, launcherError("The -J option should not be followed by a space.")
		default:
			options = append(options, option)
		}
	}
	if launcher.ExpandsWildcards {
		expandClassPaths(toolArgs, launcher.Module != "")
	}
	main := []string{launcher.Class}
	if launcher.Module != "" {
		main = []string{"-m", launcher.Module + "/" + launcher.Class}
	}
	s := splitter{words: words{args: slices.Concat(options, main, toolArgs), literal: true}, own: own}
	s.tool = true
	if err := s.split(); err != nil {
		return nil, err
	}
	return &s.Line, nil
}

// toolOptions returns the options that a launcher gives before the user's.
func toolOptions(launcher jdk.Launcher, home string) []string {
	var options []string
	if path, ok := os.LookupEnv("CLASSPATH"); ok { // It is the tool's input, and not where its own classes are.
		options = append(options, "-Denv.class.path="+classpath.ExpandWildcards(path))
	}
	options = append(options, "-Dapplication.home="+home)
	if launcher.ClassPath != nil {
		var path []string
		for _, element := range launcher.ClassPath {
			path = append(path, filepath.Join(home, element))
		}
		options = append(options, classPathOption+strings.Join(path, ":"))
	}
	return append(options, launcher.Options...)
}

// expandClassPaths expands the wildcards in the value of each -cp among a tool's arguments. JDK 8's
// launchers do not know the long spelling.
func expandClassPaths(args []string, long bool) {
	const attached = "--class-path="
	for i := 0; i < len(args); i++ {
		switch word := args[i]; {
		case long && strings.HasPrefix(word, attached):
			args[i] = attached + classpath.ExpandWildcards(word[len(attached):])
		case (word == "-cp" || word == "-classpath" || long && word == "--class-path") && i+1 < len(args):
			i++
			args[i] = classpath.ExpandWildcards(args[i])
		}
	}
}
