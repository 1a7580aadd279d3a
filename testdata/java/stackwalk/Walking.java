// release: 11..
import static java.lang.StackWalker.Option.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.stream.*;

/** StackWalker, across batches and through lambdas, reflection and method handles. */
public class Walking {
    static final StackWalker WALKER = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);

    public static class Callee {
        public static Class<?> caller() { return WALKER.getCallerClass(); }
    }

    static class Made {
        static { detail(0, null); }
        Made() { System.out.println(WALKER.walk(s -> s.findFirst()).get()); }
    }

    static List<String> names(StackWalker walker) {
        return walker.walk(s -> s.map(f -> f.getClassName().replaceAll("(\\$\\d+)?/.*", "") + "." + f.getMethodName()).collect(Collectors.toList()));
    }

    static synchronized void detail(long wide, String[] array) {
        WALKER.forEach(f -> System.out.println(f.getDeclaringClass() + " " + f.getMethodName() + f.getDescriptor() + " " + f.getMethodType()
            + " " + f.getByteCodeIndex() + " " + f.getFileName() + ":" + f.getLineNumber() + " " + f.isNativeMethod() + " " + f.toStackTraceElement()));
    }

    public static void reflected() {
        System.out.println(names(WALKER));
        System.out.println(names(StackWalker.getInstance(SHOW_REFLECT_FRAMES)).contains("java.lang.reflect.Method.invoke"));
    }

    static long depth(int n) { return n == 0 ? WALKER.walk(Stream::count) : depth(n - 1); }

    public static void main(String[] args) throws Throwable {
        new Made();
        for (int n = 0; n < 70; n++) System.out.print(depth(n) + " ");
        System.out.println(depth(3000));
        Runnable lambda = () -> System.out.println(names(WALKER) + " " + names(StackWalker.getInstance(SHOW_HIDDEN_FRAMES)));
        lambda.run();
        Walking.class.getMethod("reflected").invoke(null);
        MethodHandles.lookup().findStatic(Walking.class, "reflected", MethodType.methodType(void.class)).invokeExact();
        System.out.println(Callee.caller() + " " + Callee.class.getMethod("caller").invoke(null)
            + " " + MethodHandles.lookup().findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
        System.out.println(WALKER.<List<Boolean>>walk(outer -> outer.map(f -> names(WALKER).contains("Walking.main")).collect(Collectors.toList())));
        Stream<StackWalker.StackFrame> escaped = WALKER.walk(s -> s);
        for (Runnable misuse : List.<Runnable>of(escaped::count, () -> StackWalker.getInstance().getCallerClass(), () -> WALKER.walk(s -> 1 / args.length))) {
            try {
                misuse.run();
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
        try {
            WALKER.getCallerClass();
        } catch (IllegalCallerException e) {
            System.out.println("main has no caller");
        }
    }
}
