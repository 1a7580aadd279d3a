import java.lang.ref.WeakReference;
import java.util.Arrays;

/** Each method whose name starts with "hot" is optimised for what it has met, and then meets something else. */
public class Surprises {
    static final int WARM = 30_000;

    static class Shape { int area() { return 1; } }

    static class Late extends Shape { @Override int area() { return 1000; } }

    static class Signal extends RuntimeException {
        Signal() { super(null, null, false, false); }
    }

    static final Signal SIGNAL = new Signal();
    static Shape shape = new Shape();
    static volatile boolean stop;
    int value = 3;

    static long hotBranch(int i, long big, double fraction, String text) {
        long product = big * i;
        return i < WARM ? product : product + (long) (fraction * i) + text.length();
    }

    static int read(Surprises s) { return s.value; }

    static int hotNull(Surprises s) { return read(s) + 1; }

    static int hotIndex(int[] a, int i) {
        a[0]++;
        return a[i] / a[1];
    }

    static void load(int i) throws Exception {
        if (i == WARM) shape = (Shape) Class.forName("Surprises$Late").getDeclaredConstructor().newInstance();
    }

    static int hotSubclass(int i) throws Exception {
        int before = shape.area();
        load(i);
        return before + shape.area();
    }

    static int thrower(int i, int depth) {
        if (depth > 0) return thrower(i, depth - 1) + 1;
        if (i == WARM) throw new IllegalStateException("late");
        if (i % 3 == 0) throw SIGNAL;
        return i;
    }

    static synchronized int locked(int i) { return thrower(i, 5); }

    static int hotHandlers(int i) {
        int steps = 1;
        try {
            steps += locked(i);
        } catch (Signal e) {
            steps += 10;
        } catch (IllegalStateException e) {
            steps += e.getStackTrace().length;
        } finally {
            steps *= 2;
        }
        return steps;
    }

    static double hotArguments(int a, float b, long c, double d, Object e, byte f, float g, long h, String i) {
        return a > 0 ? hotArguments(a - 1, g, h, d + b, i, (byte) (f + 100), b, c, (String) e) : b + c + d + f + g + h + i.length();
    }

    static int hotText(String s) { return s.charAt(1); }

    static int hotStore(Object[] array, Object element, byte[] bytes) {
        array[0] = element;
        return bytes[0]++;
    }

    static int hotSwitch(int key) {
        switch (key) {
            case 0: return 5;
            case 1: return 7;
            case 1 << 20: return 9;
            default: return -1;
        }
    }

    static int hotRecursion(int n) { return n == 0 ? 0 : hotRecursion(n - 1) + 1; }

    static long hotCatching() {
        long sum = 0;
        for (int i = 0; i < 2_000_000; i++) {
            try {
                sum += thrower(i & 1, 0);
            } catch (Signal e) {
                sum += 3;
            }
        }
        return sum;
    }

    static void hotWait(WeakReference<Object> weak) {
        for (long turns = 0; !stop || weak.get() != null; turns++) {
            if (turns == 3_000_000) new Thread(() -> { stop = true; System.gc(); }).start();
        }
    }

    interface Step { Object run(int i) throws Exception; }

    static void run(String name, Step step) {
        long sum = 0;
        for (int i = 0; i <= WARM + 1; i++) {
            try {
                sum = sum * 31 + step.run(i).hashCode();
            } catch (Exception | StackOverflowError e) {
                StackTraceElement[] trace = e.getStackTrace();
                System.out.println(e + " " + Arrays.asList(trace).subList(0, trace[1].getMethodName().startsWith("hot") ? 2 : 1));
            }
        }
        System.out.println(name + " " + sum + " " + Thread.holdsLock(Surprises.class));
    }

    public static void main(String[] args) {
        Surprises object = new Surprises();
        int[] numbers = {0, 1, 2};
        run("branch", i -> hotBranch(i, 1L << 40, 0.5, "text"));
        run("null", i -> hotNull(i == WARM ? null : object));
        run("index", i -> hotIndex(i > WARM ? new int[3] : numbers, i == WARM ? -1 : 2) + numbers[0]);
        run("subclass", Surprises::hotSubclass);
        run("handlers", Surprises::hotHandlers);
        run("arguments", i -> hotArguments(i & 7, 1.5f, i, 0.25, "one", (byte) i, -2f, 1L << 33, "three"));
        run("text", i -> hotText(i < WARM ? "a\u00e9" : "a\u20ac"));
        run("store", i -> hotStore(i > WARM ? new Object[1] : new String[1], i < WARM ? "s" : object, new byte[] {(byte) i}));
        run("switch", i -> hotSwitch(i < WARM ? i & 1 : i == WARM ? 1 << 20 : 4));
        run("recursion", i -> hotRecursion(i == WARM ? -1 : 10));
        System.out.println(hotCatching());
        hotWait(new WeakReference<>(new Object()));
    }
}
