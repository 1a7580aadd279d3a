package throw

// Linkage errors (JVMS chapter 5).
const (
	AbstractMethodError          Class = "java/lang/AbstractMethodError"
	BootstrapMethodError         Class = "java/lang/BootstrapMethodError"
	ClassCircularityError        Class = "java/lang/ClassCircularityError"
	ClassFormatError             Class = "java/lang/ClassFormatError"
	ExceptionInInitializerError  Class = "java/lang/ExceptionInInitializerError"
	IllegalAccessError           Class = "java/lang/IllegalAccessError"
	IncompatibleClassChangeError Class = "java/lang/IncompatibleClassChangeError"
	InstantiationError           Class = "java/lang/InstantiationError"
	LinkageError                 Class = "java/lang/LinkageError"
	NoClassDefFoundError         Class = "java/lang/NoClassDefFoundError"
	NoSuchFieldError             Class = "java/lang/NoSuchFieldError"
	NoSuchMethodError            Class = "java/lang/NoSuchMethodError"
	UnsatisfiedLinkError         Class = "java/lang/UnsatisfiedLinkError"
	UnsupportedClassVersionError Class = "java/lang/UnsupportedClassVersionError"
	VerifyError                  Class = "java/lang/VerifyError"
)

// Errors of the machine itself (JVMS §6.3).
const (
	InternalError      Class = "java/lang/InternalError"
	OutOfMemoryError   Class = "java/lang/OutOfMemoryError"
	StackOverflowError Class = "java/lang/StackOverflowError"
)

// Exceptions of instructions and natives.
const (
	ArithmeticException            Class = "java/lang/ArithmeticException"
	ArrayIndexOutOfBoundsException Class = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException            Class = "java/lang/ArrayStoreException"
	ClassCastException             Class = "java/lang/ClassCastException"
	ClassNotFoundException         Class = "java/lang/ClassNotFoundException"
	CloneNotSupportedException     Class = "java/lang/CloneNotSupportedException"
	IllegalAccessException         Class = "java/lang/IllegalAccessException"
	IllegalArgumentException       Class = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException   Class = "java/lang/IllegalMonitorStateException"
	IllegalStateException          Class = "java/lang/IllegalStateException"
	IllegalThreadStateException    Class = "java/lang/IllegalThreadStateException"
	IndexOutOfBoundsException      Class = "java/lang/IndexOutOfBoundsException"
	InstantiationException         Class = "java/lang/InstantiationException"
	InterruptedException           Class = "java/lang/InterruptedException"
	NegativeArraySizeException     Class = "java/lang/NegativeArraySizeException"
	NullPointerException           Class = "java/lang/NullPointerException"
	SecurityException              Class = "java/lang/SecurityException"
	UnsupportedOperationException  Class = "java/lang/UnsupportedOperationException"
)

// Input and output.
const (
	FileNotFoundException Class = "java/io/FileNotFoundException"
	IOException           Class = "java/io/IOException"
)
