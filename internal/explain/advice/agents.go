package advice

import (
	"fmt"
	"strings"

	"gojava/internal/throw"
	"gojava/internal/trace"
)

// Agents names one agent or several, by their JARs.
func Agents(jars []string) string {
	if len(jars) == 1 {
		return "the agent " + jars[0]
	}
	return "the agents " + strings.Join(jars, ", ")
}

// transformed explains a fault that agents have caused. The usual advice would send the user to files that are sound.
func (a *Adviser) transformed(f *trace.Fault, err *throw.Exception) Advice {
	changed, agents := f.Transformed, Agents(f.Transformed.Agents)
	advice := Advice{Reason: fmt.Sprintf("%s was changed by %s, and the result is at fault, not the class file.", a.from(changed.Party), agents)}
	switch f.Problem {
	case trace.NotRedefined:
		advice.Reason = fmt.Sprintf("%s stays as it was, because %s.", a.from(changed.Party), f.Reason)
		if len(changed.Agents) > 0 {
			advice.note("The new class file came from %s.", agents)
		}
		advice.suggest("change only the code of methods in a loaded class, and make it verify. Anything more needs a restart, or a transformer that sees the class as it is first loaded.")
		return advice
	case trace.Unverifiable:
		advice.note("It fails verification in the %s, at offset %d: %s.", Member(f), f.Offset, strings.TrimSuffix(f.Reason, "."))
		if f.Descriptor == "" {
			advice.Notes = []string{"It fails verification: " + trace.FirstLine(err.Message)}
		}
	case trace.NotFound, trace.FoundTooLate:
		advice.note("It now needs %s, which %s cannot find.", f.Class.Name, a.identify(changed.Loader))
		advice.suggest("put %s where every loader finds it: in a JAR that Boot-Class-Path names in the agent's manifest, or on -Xbootclasspath/a.", f.Class.Name)
	case trace.NoNativeCode:
		advice.note("It now has the native %s, for which there is no code.", Member(f))
		advice.suggest("if the agent renames native methods, have it call setNativeMethodPrefix, with Can-Set-Native-Method-Prefix in its manifest.")
	default:
		advice.note("%s", trace.FirstLine(err.Error()))
	}
	advice.note("--dump-transformed FOLDER saves what agents make, for javap.")
	advice.suggest("update the agent, or have it leave %s alone.", changed.Name)
	return advice
}
