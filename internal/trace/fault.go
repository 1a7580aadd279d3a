package trace

// A Problem is the sort of a Fault. The comments say what each means for the Fault's parts.
type Problem uint8

// The problems. Unless said otherwise, User is the class that met the problem, if known.
const (
	NotFound          Problem = iota // Class has only a name, and the loader that was asked.
	FoundTooLate                     // The loader has Class now, but did not when User first needed it.
	WrongName                        // The file for Class holds the class Name.
	TooNew                           // The file has Version, which the JDK in use does not take.
	Malformed                        // The file is no class file.
	Unverifiable                     // Its method Name fails verification at Offset.
	Circular                         // Class is its own supertype.
	Duplicate                        // The loader already has Class.
	NoMember                         // Class lacks the field or method Name.
	NotAClass                        // Class is an interface.
	NotAnInterface                   // Class is a class.
	NotConcrete                      // Class is abstract, or an interface.
	NotStatic                        // The member belongs to instances.
	NotInstance                      // The member is static.
	Final                            // Class, or its member if one is named, is final.
	Sealed                           // Class does not permit User.
	Inaccessible                     // Class, or its member if one is named, is not public enough.
	Encapsulated                     // Class is in the module Name, which keeps it from User.
	Unimplemented                    // Class has no code for a method that User declares.
	DefaultsConflict                 // Class inherits two bodies for a method, one from User.
	NotASubtype                      // Class does not implement the interface User.
	NoNativeCode                     // The method is native.
	InitThrew                        // The initialiser of Class threw at ThrownAt.
	InitFailedEarlier                // It did so before.
	SameName                         // Class was cast to User, which has the same name.
	Constraint                       // Class and User have one name, and must be one class to link.
	NotRedefined                     // A new class file for Class was refused, for Reason.
)

// A Party is a class that has a part in a Fault.
type Party struct {
	Name, Source string
	Loader       *Loader
}

// Transformed is a class that agents have changed.
type Transformed struct {
	Party
	Agents []string
}

// A Fault is what the VM knew when it threw a linkage error. Java code sees none of it.
type Fault struct {
	Problem          Problem
	Class, User      Party
	Name, Descriptor string // Of a member, in UTF-8.
	Version          uint16 // The major version of a class file.
	Offset           int    // Of the instruction that fails verification,
	Reason           string // and why, with the two types if there are any.
	ThrownAt         Site
	Rivals           []string     // The interfaces whose default methods conflict.
	Transformed      *Transformed // The class whose change by agents is the cause, if that is so.

	// These are known of a run's class that is NotFound.
	ByName  bool // User asked for it through reflection or loadClass.
	Thread  string
	Context *Loader // Of the thread.
}
