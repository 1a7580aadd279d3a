package natives

const (
	noArchive       = "reached only with a class-data archive, and the VM reports none"
	noContinuations = "reached only with continuations, which the VM reports as unsupported"
)

// exclusions are the native methods that are left unbound, by class or by class and name.
var exclusions = map[string]string{
	"java/lang/invoke/LambdaProxyClassArchive":    noArchive,
	"jdk/internal/misc/CDS.defineArchivedModules": noArchive,
	"jdk/internal/misc/CDS.dumpClassList":         noArchive,
	"jdk/internal/misc/CDS.dumpDynamicArchive":    noArchive,
	"jdk/internal/misc/CDS.logLambdaFormInvoker":  noArchive,

	"java/lang/Thread.setCurrentThread":                                noContinuations,
	"java/lang/StackStreamFactory$AbstractStackWalker.setContinuation": noContinuations,
	"java/lang/VirtualThread":                                          noContinuations,
	"jdk/internal/vm/Continuation":                                     noContinuations,

	"jdk/internal/foreign/abi/fallback/LibFallback": "the linker for processors that the library has no calling convention for",
	"jdk/internal/invoke/NativeEntryPoint":          "part of the linker of jdk.incubator.foreign",

	"com/sun/java/util/jar/pack/NativeUnpack":                        "bound to the JDK's libunpack.so, through JNI",
	"java/lang/invoke/MethodHandleNatives.copyOutBootstrapArguments": "the VM hands a bootstrap method all its arguments at once",
	"sun/management/VMManagementImpl.getTotalCompileTime":            "the VM reports that it does not time its compiler",
}
