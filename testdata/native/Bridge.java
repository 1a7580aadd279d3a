import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Crosses to bridge.c and back in each way that JNI has. */
public class Bridge {
    boolean z; byte b = -2; char c = 0xfffe; short s = -4; int i = 5; long j = 1L << 40; float f = 1.5f; double d = 2.5;
    static final String CONSTANT = String.valueOf("old");

    static native String spill(int a, double b, long c, float d, byte e, double f, char g, double h, short i, double j,
            Object k, double l, boolean m, double n, int o, float p, long q, float r);
    static native byte narrow(int n);
    static native int overloaded(int[] a);
    static native int overloaded(String s);
    static native int é_1();
    static native int registered();
    native void doubleFields();
    static native void callWithMany();
    static native Object misuse(int how);
    static native String utf(String text);
    static native int edit(int[] numbers);
    static native ByteBuffer buffer();
    static native void hold(Object o);
    static native boolean release();
    static native void onThreadOfC(boolean detach);
    static native int recurse(int depth);
    static native boolean sleepsWhole();
    static native void crash(boolean onOwnThread);
    static native int misspelled();

    static void many(byte a, float b, long c, double d, char e, float f, int g, double h, Object i, float j, short k, double l, float m, double n, float o) {
        System.out.println(Arrays.asList(a, b, c, d, (int) e, f, g, h, i, j, k, l, m, n, o));
    }

    static volatile Thread visitor;

    static void visit() {
        System.gc();
        visitor = Thread.currentThread();
        System.out.println(visitor.getName() + " in " + visitor.getThreadGroup().getName() + ", daemon " + visitor.isDaemon());
    }

    static int again(int depth) { return depth == 0 ? 0 : recurse(depth - 1) + 1; }

    static void show(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (StackOverflowError e) {
            System.out.println("overflow");
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    static WeakReference<Object> held() {
        Object o = new Object();
        hold(o);
        return new WeakReference<>(o);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary(System.getProperty("library", "bridge"));
        if (args.length > 0) {
            if (args[0].equals("misspelled")) misspelled();
            crash(args[0].equals("own"));
        }
        System.out.println(spill(-1, 2, 3L << 40, 4, (byte) -5, 6, '\ufff7', 8, (short) -9, 10, "", 12, true, 14, 15, 16, 17, 18));
        System.out.println(narrow(0x1280) + " " + overloaded(new int[3]) + " " + overloaded("four") + " " + é_1() + " " + registered());
        Bridge x = new Bridge();
        x.doubleFields();
        System.out.println(Arrays.asList(x.z, x.b, (int) x.c, x.s, x.i, x.j, x.f, x.d, CONSTANT));
        callWithMany();
        for (int how = 0; how < 12; how++) {
            int chosen = how;
            show(() -> misuse(chosen));
        }
        System.out.println(utf("a\0\u00e9\ud83d\ude00").chars().boxed().collect(java.util.stream.Collectors.toList()));
        int[] numbers = {1, 2, 3};
        System.out.println(edit(numbers) + " " + Arrays.toString(numbers) + " " + buffer().get(1) + " " + buffer().capacity());

        WeakReference<Object> watch = held();
        System.gc();
        System.out.println("held " + (watch.get() != null) + ", then cleared " + release());

        for (boolean detach : new boolean[] {true, false}) {
            onThreadOfC(detach);
            if (detach) System.out.println("alive " + visitor.isAlive());
        }
        System.out.println(again(100));
        Thread other = new Thread(() -> show(Bridge::sleepsWhole));
        other.start();
        while (other.isAlive()) System.gc();
    }
}
