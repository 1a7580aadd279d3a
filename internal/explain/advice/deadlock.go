package advice

import (
	"fmt"

	"gojava/internal/trace"
)

// Deadlock explains threads that wait for class initialisation. It does not look at the running VM.
func (a *Adviser) Deadlock(d trace.Deadlock) Advice {
	last := d.Waits[len(d.Waits)-1]
	advice := Advice{Reason: "These threads wait for each other's static initialisers, and will do so for ever:"}
	if !d.Cycle {
		advice.Reason = fmt.Sprintf("Thread %q is waiting inside the static initialiser of %s, and no other thread can use the class until that ends:", last.Holder, last.Class.Name)
	}
	for _, w := range d.Waits {
		advice.note("  %q needs %s, which %q is initialising <- %s", w.Thread, a.from(w.Class), w.Holder, w.Cause)
	}
	if !d.Cycle {
		advice.suggest("if %q waits for %q, move that work out of the initialiser. Its lambdas, as in a parallel stream, are methods of the class.", last.Holder, d.Waits[0].Thread)
		return advice
	}
	for _, w := range d.Waits {
		if w.Cause.Reason == trace.Superclass || w.Cause.Reason == trace.Interface {
			advice.suggest("move what the initialiser of %s does with its subtype %s to a separate class, or use %[1]s once before the threads start.", w.Class.Name, w.Cause.Class)
		}
	}
	advice.suggest("have only one of these initialisers use the other class, or use %s once before the threads start.", last.Class.Name)
	return advice
}
