import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Calls hot.c often enough for compiled code to do it, and then does what is rare. */
public class Hot {
    static final int OFTEN = 20000, LAST = OFTEN - 1;

    static native double spill(int a, double b, long c, float d, byte e, double f, char g, double h, short i, double j,
            Object k, double l, boolean m, double n, int o, float p, long q, float r, Object s);
    // The functions of these five return all of their argument.
    static native boolean toBoolean(long bits);
    static native byte toByte(long bits);
    static native char toChar(long bits);
    static native short toShort(long bits);
    static native int toInt(long bits);
    native Object same(Object o);
    static native Class<?> owner();
    static native float half(float f);
    static native void remember(Object o);
    static native Object recall(boolean weak);
    synchronized native void count();
    static synchronized native int countStatic(boolean callBack);
    static native long counts();
    static native int maybe(int[] kept, int what);
    static native int block(int[] kept, boolean really);
    static native int blocked();
    static native void unblock();
    static native int rebound();
    static native void rebind(int how);
    static native void withPending();
    static native int recurse(int depth);
    static native void arrays(Object[] all, int start, int length);
    static native long text(String s);
    static native long buffer(Object b);
    static native long allocate(long value);
    static native long release(long address);
    static native void onThreadOfC();
    static native void store(long address);

    static void values() {
        Hot hot = new Hot();
        Object remembered = new Object();
        remember(remembered);
        double sum = 0;
        long bits = 0;
        int right = 0;
        for (int i = 0; i < OFTEN; i++) {
            Object some = i % 3 == 0 ? null : hot;
            sum += spill(-i, 2, (long) i << 33, 4.5f, (byte) i, 6, (char) -i, 8, (short) -i, 10, some, 12, i % 2 == 0, 14, i, 16, -17, i, some) + half(i);
            long noise = i * 0x9E3779B97F4A7C15L;
            bits = bits * 31 + (toBoolean(noise) ? 1 : 0) + toByte(noise) + toChar(noise) + toShort(noise) + toInt(noise);
            if (hot.same(some) == some && owner() == Hot.class && recall(i % 5 == 0) == remembered) right++;
        }
        System.out.println(sum + " " + bits + " " + right + " " + (remembered != null));
    }

    static int holdsLock() { return Thread.holdsLock(Hot.class) ? 1 : 0; }

    static void locks() throws Exception {
        Hot hot = new Hot();
        Runnable counting = () -> {
            int held = 0;
            for (int i = 0; i < OFTEN; i++) {
                hot.count();
                synchronized (hot) { hot.count(); }
                held += countStatic(i % 100 == 0);
            }
            System.out.println(held + " " + Thread.holdsLock(hot) + " " + holdsLock());
        };
        Thread other = new Thread(counting);
        other.start();
        counting.run();
        other.join();
        System.out.println(counts());
    }

    static String names(StackTraceElement[] trace, int count) {
        return Arrays.toString(Arrays.stream(trace).limit(count).map(StackTraceElement::getMethodName).toArray());
    }

    // Whatever a collection has wrongly freed is overwritten.
    static void collect() {
        System.gc();
        for (int i = 0; i < 50000; i++) garbage = new int[] {-1};
    }

    static Object garbage;

    static void look() {
        collect();
        System.out.println(names(new Throwable().getStackTrace(), 4));
    }

    static int inlined(int i, int what) { return maybe(new int[] {i}, what); }

    static void callbacks() {
        long sum = 0;
        for (int i = 0; i < OFTEN; i++) {
            try {
                sum += inlined(i, i == LAST - 1 ? 1 : i % 1000 == 999 ? 2 : 0);
            } catch (IllegalStateException e) {
                sum += 1000000;
                if (i == LAST) System.out.println(e + " " + names(e.getStackTrace(), 3));
            }
        }
        System.out.println(sum);
    }

    static class Shape { int sides() { return 1; } }
    static class Square extends Shape { int sides() { return 4; } }
    static Shape shape = new Shape();

    static int waits(int i) { return block(new int[] {i}, i == LAST) + shape.sides(); }

    // While more threads are in C than there are processors, another collects, walks their stacks, and breaks what their callers assume.
    static void blocking() throws Exception {
        List<Thread> threads = new ArrayList<>();
        Set<Object> seen = new ConcurrentSkipListSet<>();
        for (int n = 0; n < Runtime.getRuntime().availableProcessors() + 2; n++) {
            threads.add(new Thread(() -> {
                int last = 0;
                for (int i = 0; i < OFTEN; i++) last = waits(i);
                seen.add("result " + last);
            }));
        }
        threads.forEach(Thread::start);
        while (blocked() < threads.size()) System.gc();
        collect();
        shape = (Shape) Class.forName("Hot$Square").getDeclaredConstructor().newInstance();
        collect();
        for (Thread t : threads) seen.add(t.getState() + " " + names(t.getStackTrace(), 2));
        unblock();
        for (Thread t : threads) t.join();
        System.out.println(seen);
    }

    static volatile int afterStop;

    // A thread that is stopped in C runs no more of its method.
    @SuppressWarnings({"deprecation", "removal"})
    static void stopping() throws Exception {
        Thread thread = new Thread(() -> {
            for (int i = 0; i < OFTEN; i++) afterStop = block(new int[] {i}, i == LAST);
        });
        thread.setUncaughtExceptionHandler((t, e) -> System.out.println(e));
        thread.start();
        while (blocked() == 0) Thread.yield();
        try {
            thread.stop();
        } catch (UnsupportedOperationException e) {
            System.out.println("no stop");
        }
        unblock();
        thread.join();
        System.out.println(afterStop);
    }

    static void binding() {
        int sum = 0, unbound = 0;
        for (int i = 0; i < OFTEN; i++) {
            if (i == 0 || i > OFTEN - 10) rebind((i + 1) % 3);
            try {
                sum += rebound();
            } catch (UnsatisfiedLinkError e) {
                unbound++;
            }
        }
        System.out.println(sum + " " + unbound);
    }

    static int again(int depth) { return depth == 0 ? 0 : recurse(depth - 1) + 1; }

    static void nesting() {
        int sum = 0;
        for (int i = 0; i < OFTEN / 10; i++) sum += again(10);
        System.out.println(sum);
        try {
            again(-1);
        } catch (StackOverflowError e) {
            System.out.println("overflow");
        }
        try {
            withPending();
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
    }

    static void functions() {
        int[][] regions = {{2, 2}, {0, 1}, {1, 3}, {4, 0}, {3, 2}, {-1, 1}, {1, -1}, {Integer.MAX_VALUE, Integer.MAX_VALUE}};
        for (int[] region : regions) {
            Object[] all = {new boolean[] {true, true, false, false}, new byte[] {1, 2, 3, 4}, new char[] {'a', 'b', 'c', 'd'}, new short[] {1, 2, 3, 4},
                new int[] {1, 2, 3, 4}, new long[] {1, 2, 3, 4}, new float[] {1, 2, 3, 4}, new double[] {1, 2, 3, 4}};
            try {
                arrays(all, region[0], region[1]);
                System.out.println(Arrays.deepToString(all));
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println(e);
            }
        }
        for (String s : new String[] {"", "plain", "\0", "a\0", "\u00e9a", "\u007f", "\u4141\u4141"}) System.out.println(text(s));
        ByteBuffer direct = ByteBuffer.allocateDirect(24).put(0, (byte) 7);
        for (Object b : new Object[] {direct, direct.slice(), ByteBuffer.allocate(3), direct.asIntBuffer(), direct.asIntBuffer(), "", direct}) {
            System.out.println(buffer(b));
        }
    }

    static void attached() {
        values();
        callbacks();
    }

    // Each side frees what the other has allocated.
    static void memory() throws Exception {
        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        for (long size : new long[] {8, 1000, 1 << 20}) {
            long ours = unsafe.allocateMemory(size), theirs = unsafe.reallocateMemory(allocate(size), size);
            unsafe.putLong(ours, unsafe.getLong(theirs));
            unsafe.freeMemory(theirs);
            System.out.println(release(ours));
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("hot");
        if (args.length > 0) {
            for (int i = 0; i < OFTEN; i++) store(i == LAST ? 16 : 0);
        }
        values();
        locks();
        callbacks();
        blocking();
        stopping();
        nesting();
        functions();
        memory();
        onThreadOfC();
        ExecutorService threads;
        try {
            threads = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (NoSuchMethodException e) {
            threads = Executors.newCachedThreadPool();
        }
        threads.submit(Hot::values).get();
        threads.submit(Hot::callbacks).get();
        threads.shutdown();
        binding();
    }
}
