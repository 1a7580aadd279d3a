// Package loader loads, links and initialises classes. It follows JVMS chapter 5, and its files are
// in that chapter's terms:
//
//	§5.2    startup.go                  the first classes
//	§5.3    load.go, array.go           asking a loader for a name
//	§5.3.5  define.go, supertypes.go    deriving a class from a class file
//	§5.4    link.go                     verification, and loader constraints between overriding methods
//	§5.4.3  resolve.go, members.go      resolving classes, fields and methods
//	        dynamic.go                  method handles, dynamic constants and call sites
//	§5.4.4  access.go                   access control
//	§5.4.6  select.go                   method selection
//	§5.5    initialize.go               initialisation
//	        redefine.go, refusal.go     giving a class a new class file, for agents and debuggers
//
// Everything is lazy, and the phases call each other. Say that Main runs "new Dog()" for the first time:
//
//	ResolveNew(Main, #7)                    the constant names Dog
//	  Load(app, "Dog")                      calls loadClass, which is Java code, and that calls
//	    Define(app, bytes)                  parses the file, and needs its superclass:
//	      Load(app, "Animal")               loadClass again, one level deeper
//	  CheckClassAccess(Main, Dog)
//	Initialize(Dog)
//	  Link(Dog)                             links Animal first; verifying may load more classes
//	  Initialize(Animal), then Dog.<clinit>
//
// So any step may run Java code, which may call back in on the same thread. No lock of the VM's is held
// meanwhile, and no thread waits for another except in initialisation, where the specification says so.
// Threads that race both do the work, and the outcome that is recorded first stands.
//
// The package runs Java code only through a [Runtime], and tells an [Observer] of every step. The model
// that it builds is in package class, and the wording of its errors in package fault.
package loader
