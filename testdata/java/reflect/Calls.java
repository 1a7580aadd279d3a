// flags: -Dsun.reflect.inflationThreshold=1000000 -Djdk.reflect.useNativeAccessorOnly=true
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.concurrent.Callable;

/** Calls through the native accessors. */
public class Calls {
    interface Greeter { default String greet() { return "default"; } static String version() { return "static"; } }
    static abstract class Base implements Greeter {
        Base() {}
        String who() { return "base"; }
        private String secret() { return "base's secret"; }
    }
    static class Derived extends Base {
        Derived() {}
        Derived(long seed) { throw new ArithmeticException("seed " + seed); }
        @Override String who() { return "derived"; }
        String secret() { return "derived's secret"; }
    }
    static class Broken {
        static { if (true) throw new IllegalStateException("no"); }
        static void run() {}
    }

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, CharSequence text) {
        return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + text;
    }
    static double wide(double d) { return d; }
    static short narrow(short s) { return s; }
    static char letter() { return '\uffff'; }
    static void nothing() {}
    static void fail() { throw new StackOverflowError("pretended"); }
    static Class<?> caller() { return MethodHandles.lookup().lookupClass(); }
    static void recurse() throws Exception { method(Calls.class, "recurse").invoke(null); }

    static Method method(Class<?> c, String name) {
        for (Method m : c.getDeclaredMethods()) {
            if (m.getName().equals(name)) {
                m.setAccessible(true);
                return m;
            }
        }
        throw new AssertionError(name);
    }

    static void show(String what, Callable<Object> action) {
        try {
            System.out.println(what + " = " + action.call());
        } catch (Throwable e) {
            System.out.println(what + ": " + e + (e.getCause() == null ? "" : " because " + e.getCause().getClass()));
        }
    }

    public static void main(String[] args) throws Exception {
        show("all", () -> method(Calls.class, "all").invoke("ignored", true, (byte) -1, 'c', (byte) -2, 'i', -3, 1L << 40, 1.5f, null));
        for (Object value : new Object[] {(byte) -1, (short) -2, 'c', 3, 4L, 5f, 6.0, true, "text", null}) {
            show("wide " + value, () -> method(Calls.class, "wide").invoke(null, value));
            show("narrow " + value, () -> method(Calls.class, "narrow").invoke(null, value));
        }
        show("letter", () -> (int) (Character) method(Calls.class, "letter").invoke(null));
        show("void", () -> method(Calls.class, "nothing").invoke(null, (Object[]) null));
        show("too many", () -> method(Calls.class, "nothing").invoke(null, 1));
        show("too few", () -> method(Calls.class, "wide").invoke(null));
        show("wrong class", () -> String.class.getMethod("concat", String.class).invoke("a", 1));
        show("throws", () -> method(Calls.class, "fail").invoke(null));
        show("overridden", () -> method(Base.class, "who").invoke(new Derived()));
        show("private", () -> method(Base.class, "secret").invoke(new Derived()));
        show("default", () -> method(Greeter.class, "greet").invoke(new Derived()));
        show("static in an interface", () -> method(Greeter.class, "version").invoke(null));
        show("on an array", () -> Object.class.getMethod("getClass").invoke(new int[0]));
        show("null receiver", () -> { try { return method(Base.class, "who").invoke(null); } catch (NullPointerException e) { return "refused"; } });
        show("wrong receiver", () -> method(Base.class, "who").invoke("text"));
        show("initialiser fails", () -> method(Broken.class, "run").invoke(null));
        show("constructs", () -> Derived.class.getDeclaredConstructor().newInstance().who());
        show("constructor throws", () -> Derived.class.getDeclaredConstructor(long.class).newInstance('a'));
        show("abstract", () -> Base.class.getDeclaredConstructor().newInstance());
        show("caller", () -> method(Calls.class, "caller").invoke(null));
        show("caller through reflection", () -> Class.class.getMethod("forName", String.class).invoke(null, "Calls"));
        show("proxy", () -> ((Greeter) Proxy.newProxyInstance(Calls.class.getClassLoader(), new Class<?>[] {Greeter.class}, (p, m, a) -> m.getName())).greet());
        try {
            recurse();
        } catch (Throwable e) {
            while (e.getCause() != null) e = e.getCause();
            System.out.println("recursion ends in " + e.getClass());
        }
    }
}
