// Package instrument is the VM's side of java.lang.instrument. It starts agents, shows class files to
// their transformers, and has the natives of sun.instrument.InstrumentationImpl.
//
// Each agent has one InstrumentationImpl, which keeps two lists of transformers: those that can
// retransform, and those that cannot. A class file goes through the second kind first. With agents A and B:
//
//	found ─ A's plain ─ B's plain ─ base ─ A's retransforming ─ B's retransforming ─ defined
//
// The class keeps the base. Retransforming starts from there again, so a transformer that has been
// removed leaves no mark. Redefining starts from the left with the new file, and gives a new base.
//
// Package loader does the redefining itself, and knows nothing of agents but their names.
package instrument
