// release: 21..
// flags: -Xmx128m
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;

/** Reflection on method handles: each sort of member with each sort of value, and the frames that its exceptions show. */
public class Accessors {
    interface Greeter {
        String greet(CharSequence whom);
        default String twice(char c) { return secret() + c + c; }
        private String secret() { return "secret"; }
        static long widened(long n) { return n; }
    }

    static class Base {
        String overridden(int[] numbers) { return "base"; }
        private String hidden() { return "base"; }
    }

    static class Target extends Base implements Greeter {
        static int staticInt;
        static String staticText;
        static final Object CONSTANT = "constant";
        boolean z; byte b; char c; short s; int i; volatile long j; float f; double d;
        CharSequence text;
        final Integer fixed = Integer.valueOf(1);

        Target() {}
        private Target(long j) { this.j = j; }
        Target(String text, double d) { this.text = text.trim(); this.d = d; }
        Target(byte b, short s, Object any) { this.b = b; }
        Target(int i, int j, int k, int l) { this.i = l; }

        @Override public String greet(CharSequence whom) { return "hello " + whom.length(); }
        @Override String overridden(int[] numbers) { return "target " + numbers.length; }
        private String hidden() { return "target"; }
        synchronized boolean locked() { return Thread.holdsLock(this); }
        static void nothing(Object any) { staticText = (String) any; }
        static byte narrow(byte b, short s, boolean z) { return (byte) (b + s); }
        static char first(String... texts) { return texts[0].charAt(0); }
        float many(float f, long j, double d, String text, Object any) { return f + j + (float) d; }
        static double four(double a, double b, double c, double d) { return a - b - c - d; }
        @Override public String toString() { return "Target " + b + " " + i + " " + j + " " + d + " " + text; }
    }

    static final Object[] VALUES = {null, true, (byte) 2, 'c', (short) 4, 5, 6L, 7f, 8d, " text ", new int[3], new String[] {"s"}};

    static void show(String what, Callable<Object> call) {
        try {
            Object result = call.call();
            System.out.println(what + " = " + result + (result == null ? "" : " " + result.getClass().getSimpleName()));
        } catch (Throwable e) {
            for (; e != null; e = e.getCause()) {
                System.out.println(what + " ! " + e + " " + Arrays.stream(e.getStackTrace()).takeWhile(f -> !f.getMethodName().equals("show")).toList());
            }
        }
    }

    static Object fitting(Class<?> type) {
        Class<?> boxed = java.lang.invoke.MethodType.methodType(type).wrap().returnType();
        return Arrays.stream(VALUES).filter(boxed::isInstance).findFirst().orElseThrow();
    }

    interface Call { Object with(Object[] arguments) throws Exception; }

    static void tryArguments(String name, Class<?>[] types, Call call) {
        Object[] fit = Arrays.stream(types).map(Accessors::fitting).toArray();
        show(name, () -> call.with(fit));
        show(name + " with one more", () -> call.with(Arrays.copyOf(fit, fit.length + 1)));
        for (int n = 0; n < fit.length; n++) {
            for (int v = 0; v < VALUES.length; v++) {
                Object[] changed = fit.clone();
                changed[n] = VALUES[v];
                show(name + " " + n + ":" + v, () -> call.with(changed));
            }
        }
    }

    static <T> List<T> sorted(T[] members) { return Arrays.stream(members).sorted(Comparator.comparing(Object::toString)).toList(); }

    public static class Caller {
        public static Object nameOfCaller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass().getName(); }
    }

    static class Failing {
        static { if (true) throw new IllegalStateException(); }
    }

    public static class Twin {
        public Twin self = this;
        public Twin same(Twin other) { return other; }
    }

    /** Uses a class that has the name of another, and returns a reference to its loader. */
    static WeakReference<ClassLoader> useTwin(byte[] file) throws Exception {
        var loader = new ClassLoader(null) {
            final Class<?> twin = defineClass(null, file, 0, file.length);
        };
        Object twin = loader.twin.getConstructor().newInstance();
        Method same = loader.twin.getMethod("same", loader.twin);
        show("twin", () -> same.invoke(twin, twin) == loader.twin.getField("self").get(twin));
        show("other twin", () -> same.invoke(twin, new Twin()));
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        Target target = new Target();
        for (Class<?> c : List.of(Greeter.class, Base.class, Target.class)) {
            for (Method m : sorted(c.getDeclaredMethods())) {
                tryArguments(m.getName(), m.getParameterTypes(), arguments -> m.invoke(target, arguments));
                show(m.getName() + " on null", () -> m.invoke(null));
                show(m.getName() + " on a string", () -> m.invoke("string"));
            }
        }
        for (Constructor<?> c : sorted(Target.class.getDeclaredConstructors())) {
            tryArguments("new" + c.getParameterCount(), c.getParameterTypes(), c::newInstance);
        }
        for (Field f : sorted(Target.class.getDeclaredFields())) {
            f.setAccessible(true);
            for (Object holder : new Object[] {target, null, "string"}) {
                show(f.getName(), () -> f.get(holder));
            }
            for (Object value : VALUES) {
                if (f.getType() != CharSequence.class || !(value instanceof Object[] || value instanceof int[])) {
                    show(f.getName(), () -> { f.set(target, value); return f.get(target); });
                }
            }
            show(f.getName(), () -> f.getDouble(target));
        }
        show("caller", () -> Caller.class.getMethod("nameOfCaller").invoke(null));
        show("sensitive", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        show("native", () -> System.class.getMethod("arraycopy", Object.class, int.class, Object.class, int.class, int.class).invoke(null, "a", 0, "b", 0, 0));
        show("failing", () -> Failing.class.getDeclaredConstructor().newInstance());

        byte[] file = Accessors.class.getResourceAsStream("Accessors$Twin.class").readAllBytes();
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(Accessors.class.getResourceAsStream("Accessors$Caller.class").readAllBytes(), true).lookupClass();
        show("hidden", () -> hidden.getConstructor().newInstance().getClass() == hidden);
        WeakReference<ClassLoader> loader = useTwin(file);
        show("unloaded", () -> {
            for (int n = 0; n < 10 && loader.get() != null; n++) {
                try { long[] all = new long[Integer.MAX_VALUE - 8]; all[0]++; } catch (OutOfMemoryError softReferencesAreCleared) { System.gc(); }
            }
            return loader.get() == null;
        });

        Method narrow = Target.class.getDeclaredMethod("narrow", byte.class, short.class, boolean.class);
        Field number = Target.class.getDeclaredField("i");
        Constructor<Target> constructor = Target.class.getDeclaredConstructor(long.class);
        long sum = 0;
        for (int n = 0; n < 100_000; n++) {
            Target made = constructor.newInstance(n % 1000 == 0 ? (Object) n : (Object) (long) n);
            number.setInt(made, (byte) narrow.invoke(null, (byte) n, (short) 1, true));
            sum += number.getInt(made) + made.j;
        }
        System.out.println(sum);
    }
}
