// Package callsite links the call sites that javac emits without running their bootstrap methods.
//
// An invokedynamic is linked when it first runs: the VM calls the bootstrap method that it names,
// which returns a method handle to call from then on (JVMS §5.4.3.6). For a program's first lambda or
// concatenation, the library loads some hundreds of classes to do so. But javac uses few bootstrap
// methods, and what they do is specified. For four of them, this package writes a little ordinary
// bytecode that behaves the same: LambdaMetafactory (lambda.go), StringConcatFactory (concat.go),
// ObjectMethods, for records (record.go), and SwitchBootstraps (switch.go). It does the same for the
// method handles that reflection runs on (reflection.go).
//
// # An example
//
// For "Supplier<String> s = () -> name;" in Main, javac moves the body to Main.lambda$main$0, and
// emits an invokedynamic of type (String)Supplier. That becomes a call of the factory in a hidden
// nestmate of Main:
//
//	final class Main$$Lambda implements Supplier {
//		private final String arg$1;
//		static Supplier <factory>(String name) { return new Main$$Lambda(name); }
//		public Object get() { return Main.lambda$main$0(arg$1); }
//	}
//
// A lambda that captures nothing has one instance. That is the site's appendix: an object that the VM
// passes as an extra last argument, here to a method that just returns it. A concatenation such as
// "x=" + x has its literals, {"x=", ""}, as the appendix, so that all sites that join one int share a method.
//
// # Staying unobservable
//
// A site that is unusual in any way, or that the library would refuse, is left to the library, so
// errors are always its own. Classes are resolved in the specification's order, so loaders see no
// difference either. What reflection and stack traces show follows the release in use.
package callsite
