package loadertest

import (
	"strings"
	"testing"

	"gojava/internal/jdk"
)

// Library returns as much of a release's java.lang as the VM needs to load classes and throw exceptions.
func Library(t testing.TB, release jdk.Release) Files {
	t.Helper()
	const (
		object      = " Ljava/lang/Object;"
		withMessage = "public <init> (Ljava/lang/String;)V = aload_0, aload_1, putfield java/lang/Throwable detailMessage Ljava/lang/String;, return"
		withCause   = "public <init> (Ljava/lang/Throwable;)V = aload_0, aload_1, putfield java/lang/Throwable cause Ljava/lang/Throwable;, return"
	)
	text := "value [C"
	if release.Modular() {
		text = "value [B | coder B"
	}
	declarations := []string{
		"public class java/lang/Object | public <init> ()V = return | protected clone ()Ljava/lang/Object; | public hashCode ()I",
		"public final class java/lang/Class | classLoader" + object + " | module" + object,
		"public final class java/lang/String | " + text,
		"public final class java/lang/Integer | value I",
		"public interface java/lang/Cloneable",
		"public interface java/io/Serializable",
		"public class java/lang/ClassLoader | parent" + object + " | parallelLockMap" + object + " | nameAndId" + object + " | unnamedModule" + object,
		"public class java/lang/Throwable | detailMessage Ljava/lang/String; | cause Ljava/lang/Throwable; | backtrace" + object,
		"public class java/lang/ClassNotFoundException extends java/lang/Exception | ex Ljava/lang/Throwable;",
	}
	for super, subclasses := range map[string]string{
		"Throwable":           "Error Exception",
		"Error":               "LinkageError VirtualMachineError",
		"VirtualMachineError": "InternalError OutOfMemoryError StackOverflowError",
		"LinkageError": "BootstrapMethodError ClassCircularityError ClassFormatError ExceptionInInitializerError " +
			"IncompatibleClassChangeError NoClassDefFoundError UnsatisfiedLinkError VerifyError",
		"IncompatibleClassChangeError": "AbstractMethodError IllegalAccessError InstantiationError NoSuchFieldError NoSuchMethodError",
		"Exception":                    "RuntimeException",
		"RuntimeException": "ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException ClassCastException " +
			"IllegalMonitorStateException NegativeArraySizeException NullPointerException",
	} {
		for name := range strings.FieldsSeq(subclasses) {
			declarations = append(declarations, "public class java/lang/"+name+" extends java/lang/"+super+" | "+withMessage+" | "+withCause)
		}
	}
	return FilesOf(t, declarations...)
}
