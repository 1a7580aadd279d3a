package watch

import (
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/trace"
)

// This file tells the failures that matter from those that a program expects.

// A fate is what became of a failure. The later ones matter more.
type fate uint8

const (
	probe    fate = iota // The program only asked whether the class is there; failure.probe says what for.
	caught               // It was caught, and nobody has seen it.
	logged               // It was printed or logged, or an exception that it led to was.
	uncaught             // It ended a thread or the launch, or an exception that it led to did.
)

func (f *failure) fate() fate {
	switch {
	case f.uncaught:
		return uncaught
	case f.logged:
		return logged
	case f.probe != "":
		return probe
	}
	return caught
}

// probeFrames is how far below the asker a prober may be on the stack.
const probeFrames = 6

// probeOf returns what a miss was a probe for, or "" if the program may have needed the class. Only a
// look-up by name can be one: code that was compiled against a class needs it.
func probeOf(e *trace.Event) string {
	if e.Kind != trace.Miss || e.Cause.Reason != trace.Reflection && e.Cause.Reason != trace.LoadClass {
		return ""
	}
	frames := []trace.Site{e.Cause.Site}
	if e.Stack != nil {
		frames = append(e.Stack(), frames...)
	}
	for _, frame := range slices.Backward(frames[max(0, len(frames)-probeFrames):]) {
		if frame.Method == classfile.ClassInit {
			break // The frames below only set off the initialiser.
		}
		if strings.HasPrefix(frame.Class, "java.util.ServiceLoader") {
			break // A listed provider is meant to be there, whoever asks for it.
		}
		if purpose := proberOf(frame); purpose != "" {
			return purpose
		}
	}
	switch {
	case strings.HasSuffix(e.Class, "BeanInfo"), strings.HasSuffix(e.Class, "Customizer") && strings.Contains(e.Cause.Class, ".beans."):
		return beanProbe
	case strings.HasSuffix(e.Class, ".package-info"):
		return "package annotations"
	}
	return ""
}

const beanProbe = "bean infos"

// proberOf knows the code that tries names until one is a class.
func proberOf(frame trace.Site) string {
	for _, prober := range [...]struct{ purpose, prefixes string }{
		{"resource bundles", "java.util.ResourceBundle sun.util."},
		{beanProbe, "java.beans. com.sun.beans. com.sun.jmx.mbeanserver.Introspector"},
		{"drivers of other loaders", "java.sql.DriverManager"},
		{"URL handlers", "java.net.URL"},
		{"names that a compiler tried", "org.eclipse.jdt. org.apache.jasper.compiler. org.codehaus.janino. org.codehaus.groovy.control. groovy.lang.MetaClassRegistry " +
			"javax.el.ImportHandler jakarta.el.ImportHandler org.mozilla.javascript. jdk.nashorn. org.openjdk.nashorn. bsh. clojure.lang.Compiler org.python.core."},
	} {
		for prefix := range strings.FieldsSeq(prober.prefixes) {
			if strings.HasPrefix(frame.Class, prefix) {
				return prober.purpose
			}
		}
	}
	if isPresenceTest(frame.Method) {
		return "optional libraries"
	}
	return ""
}

// isPresenceTest knows methods by names such as isPresent, isJacksonAvailable and classExists.
func isPresenceTest(method string) bool {
	method = strings.ToLower(method)
	endsIn := func(word string) bool { return strings.HasSuffix(method, word) }
	return slices.ContainsFunc([]string{"present", "available", "exists", "onclasspath", "inclasspath", "hasclass", "canload"}, endsIn)
}
