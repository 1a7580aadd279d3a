import java.io.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that load, define and initialise the same classes at once (JVMS §5.3 and §5.5). */
public class Races {
    static final int THREADS = 6;

    static List<String> race(Callable<?> action) throws InterruptedException {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<String> results = Collections.synchronizedList(new ArrayList<>());
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            threads.add(new Thread(() -> {
                try {
                    start.await();
                    results.add(String.valueOf(action.call()));
                } catch (Throwable t) {
                    results.add(t.getClass().getSimpleName());
                }
            }));
            threads.get(i).start();
        }
        for (Thread thread : threads) thread.join();
        Collections.sort(results);
        return results;
    }

    static void pause() {
        try {
            Thread.sleep(30);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static class Top {}
    public static class Bottom extends Top {}

    static class Careless extends ClassLoader {
        static { registerAsParallelCapable(); }
        final AtomicInteger asked = new AtomicInteger();
        volatile boolean locked;

        Class<?> define(String name) {
            try (DataInputStream in = new DataInputStream(getSystemResourceAsStream(name + ".class"))) {
                byte[] file = new byte[in.available()];
                in.readFully(file);
                return defineClass(name, file, 0, file.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.equals("Races$Top")) return super.loadClass(name);
            asked.incrementAndGet();
            locked = Thread.holdsLock(this);
            pause();
            try {
                return define(name);
            } catch (LinkageError duplicate) {
                return findLoadedClass(name);
            }
        }
    }

    static class Serial extends Careless {}

    static final AtomicInteger runs = new AtomicInteger();

    static class Slow { static int value; static { runs.incrementAndGet(); pause(); value = 7; } }
    static class Failing { static int value; static { pause(); if (true) throw new IllegalStateException(); } }

    /** Uses itself often enough for every short cut to be taken, and only then lets others try. */
    static class Busy {
        static int value;
        static int read() { return value; }
        static {
            try {
                for (int i = 0; i < 20_000; i++) for (Callable<Integer> use : USES) use.call();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
            for (Callable<Integer> use : USES) others.add(pool.submit(use));
            pause();
            value = 7;
        }
        final int seen = value;
    }

    static final ExecutorService pool = Executors.newCachedThreadPool();
    static final List<Future<Integer>> others = new ArrayList<>();
    static final List<Callable<Integer>> USES = new ArrayList<>();

    static class Interrupted { static int value; static { waiter.start(); pause(); waiter.interrupt(); pause(); value = 7; } }

    static Thread waiter;

    public static void main(String[] args) throws Throwable {
        Careless serial = new Serial(), parallel = new Careless(), definer = new Careless();
        System.out.println(race(() -> Class.forName("Races$Top", false, serial)) + " asked " + serial.asked + " locked " + serial.locked);
        Set<Class<?>> seen = ConcurrentHashMap.newKeySet();
        System.out.println(race(() -> seen.add(Class.forName("Races$Top", false, parallel))) + " locked " + parallel.locked);
        System.out.println(race(() -> definer.define("Races$Bottom")));
        System.out.println(race(() -> Class.forName("java.util.concurrent.Phaser").getName()));
        System.out.println(race(() -> Slow.value) + " after " + runs + " run");
        System.out.println(race(() -> Failing.value));

        MethodHandle handle = MethodHandles.lookup().findStatic(Busy.class, "read", MethodType.methodType(int.class));
        USES.add(() -> Busy.value);
        USES.add(() -> Busy.read());
        USES.add(Busy::read);
        USES.add(() -> new Busy().seen);
        USES.add(() -> { try { return (int) handle.invokeExact(); } catch (Throwable t) { throw new Exception(t); } });
        Busy.read();
        for (Future<Integer> other : others) System.out.println("another thread saw " + other.get());
        pool.shutdown();

        waiter = new Thread(() -> System.out.println(Interrupted.value + " interrupted " + Thread.interrupted()));
        int value = Interrupted.value;
        waiter.join();
    }
}
