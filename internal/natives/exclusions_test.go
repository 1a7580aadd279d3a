package natives

const (
	noArchive       = "reached only with a class-data archive, and the VM reports none"
	noContinuations = "reached only with continuations, which the VM reports as unsupported"
	noForeignCalls  = "calls between Java and C; Linker.nativeLinker throws before it gets here"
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

	"jdk/internal/foreign/abi/NativeEntryPoint":     noForeignCalls,
	"jdk/internal/foreign/abi/UpcallLinker":         noForeignCalls,
	"jdk/internal/foreign/abi/UpcallStubs":          noForeignCalls,
	"jdk/internal/foreign/abi/fallback/LibFallback": noForeignCalls,
	"jdk/internal/invoke/NativeEntryPoint":          noForeignCalls,

	"com/sun/java/util/jar/pack/NativeUnpack":                        "Pack200 falls back on its unpacker in Java",
	"java/lang/invoke/MethodHandleNatives.copyOutBootstrapArguments": "the VM hands a bootstrap method all its arguments at once",
	"sun/management/VMManagementImpl.getTotalCompileTime":            "the VM reports that it does not time its compiler",
}
