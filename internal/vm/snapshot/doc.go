// Package snapshot saves the work of starting the module system, which is nearly half of the boot, and does it again at once.
//
// System.initPhase2 has two parts. Its class initialisers read properties and make the class loaders, so they belong to
// one run, and always run. The rest builds the boot layer from the JDK's image alone, so its effect can be saved. It takes
// three runs to get there:
//
//  1. The first notes which classes the phase loads, links and initialises by itself. That is the prelude.
//  2. The second takes the prelude's steps ahead of the phase, which then runs no initialiser. It compares the heap before
//     and after, and saves the difference with the modules that the VM was told of.
//  3. Any later one takes the prelude's steps, and applies the difference.
//
// The difference consists of new objects and of changes to old ones. An old object has another address in each run,
// so it is known by the way to it from a static field:
//
//	old 0: the mirror of ClassLoaders
//	old 1: what old 0 has in APP_LOADER
//	old 2: what old 1 has in nameToModule, a ConcurrentHashMap that is empty
//	new 3: an array of nodes
//	change old 2: table = new 3, baseCount = 20
//
// Nothing is changed until every old object has been found, with the class, identity hash and content that it had.
// Otherwise the phase runs as usual. A difference is not saved if it has anything but plain data of the module system.
// Hash tables stay valid because objects keep their identity hashes: see [heap.Serial].
package snapshot
