// release: 21..
// flags: -Xmx256m
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;

/** More virtual threads wait than keep their stacks, in every way that a thread can, and find their frames again. */
public class ManyWaiting {
    static final int THREADS = 2500;
    static final Object MONITOR = new Object();
    /** Before JDK 24, java has too few carriers for this many threads that hold or want a monitor. */
    static final boolean UNMOUNTS_AT_MONITORS = Runtime.version().feature() >= 24;
    static volatile boolean released;

    interface Pause { void run() throws Exception; }

    /** Holds values of every kind across the pause, in frames that get compiled. */
    static long descend(int depth, int id, Pause pause) throws Exception {
        long wide = id * 0x1_0000_0001L + depth;
        double real = id + depth / 4.0;
        int[] array = {id, depth};
        if (depth == 0) return holding(id, pause);
        long below = relay(depth - 1, id, pause);
        return below * 31 + wide + (long) (real * 4) + array[0] - array[1];
    }

    record Pair(int narrow, long wide) {}

    /** An optimising compiler makes neither the pair nor the array, until the frame is taken off its stack. */
    static long holding(int id, Pause pause) throws Exception {
        Pair pair = new Pair(id, id * 3L);
        Pair[] pairs = {pair};
        pause.run();
        return pairs[0] == pair ? pair.narrow() + pair.wide() : -1;
    }

    static long relay(int depth, int id, Pause pause) throws Exception {
        if (!UNMOUNTS_AT_MONITORS) return descend(depth, id, pause);
        Object own = new Object();
        synchronized (own) {
            long result = descend(depth, id, pause);
            return Thread.holdsLock(own) ? result : -1;
        }
    }

    static void run(String name, Thread.State state, Pause pause, Object held, Pause... release) throws Exception {
        released = false;
        AtomicLong sum = new AtomicLong();
        AtomicInteger interrupted = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        synchronized (held) {
            for (int i = 0; i < THREADS; i++) {
                int id = i;
                threads.add(Thread.startVirtualThread(() -> {
                    try {
                        sum.addAndGet(descend(id % 7, id, pause));
                    } catch (InterruptedException e) {
                        interrupted.addAndGet(countDescents(e.getStackTrace()) == id % 7 + 1 ? 1 : 0);
                    } catch (Exception e) {
                        throw new AssertionError(e);
                    }
                }));
            }
            for (Thread thread : threads) {
                while (thread.getState() != state) Thread.sleep(1);
            }
            byte[][] garbage = new byte[16][];
            for (int i = 0; i < 40_000; i++) garbage[i % 16] = new byte[1000];
            System.gc();
            System.out.println(name + ": " + countDescents(threads.get(5).getStackTrace()) + " frames");
        }
        released = true;
        for (Pause step : release) step.run();
        for (Thread thread : threads) {
            if (release.length == 0) thread.interrupt();
            else LockSupport.unpark(thread);
        }
        for (Thread thread : threads) thread.join();
        System.out.println("  sum " + sum + ", interrupted " + interrupted);
    }

    static long countDescents(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(frame -> frame.getMethodName().equals("descend")).count();
    }

    static void waitTwiceLocked(long millis) throws InterruptedException {
        synchronized (MONITOR) {
            synchronized (MONITOR) {
                while (!released) MONITOR.wait(millis);
            }
            MONITOR.notify();
        }
    }

    public static void main(String[] args) throws Exception {
        Pause[] many = {() -> {}, () -> {}, () -> {}, () -> {}}; // Too many kinds to inline.
        for (int i = 0; i < 200_000; i++) descend(i % 7, i, many[i % 4]);
        Object other = new Object();
        Pause nothing = () -> {};
        run("park", Thread.State.WAITING, () -> { while (!released) LockSupport.park(); }, other, nothing);
        run("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE), other);

        if (UNMOUNTS_AT_MONITORS) {
            Pause notifyAll = () -> { synchronized (MONITOR) { MONITOR.notifyAll(); } };
            run("enter", Thread.State.BLOCKED, () -> { synchronized (MONITOR) { MONITOR.notify(); } }, MONITOR, nothing);
            run("wait", Thread.State.WAITING, () -> waitTwiceLocked(0), other, notifyAll);
            run("timed wait", Thread.State.TIMED_WAITING, () -> waitTwiceLocked(3_600_000), other, notifyAll);
            run("interrupted wait", Thread.State.WAITING, () -> { synchronized (MONITOR) { for (;;) MONITOR.wait(); } }, other);
        }

        AtomicInteger arrived = new AtomicInteger();
        LongAdder yielded = new LongAdder();
        try (ExecutorService yielders = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < THREADS; i++) {
                int id = i;
                yielders.submit(() -> {
                    yielded.add(descend(3, id, () -> {
                        arrived.incrementAndGet();
                        for (int turn = 0; turn < 200 && arrived.get() < THREADS; turn++) Thread.yield();
                    }));
                    return null;
                });
            }
        }
        System.out.println("yield: sum " + yielded);

        LongAdder early = new LongAdder();
        try (ExecutorService sleepers = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < THREADS; i++) {
                sleepers.submit(() -> descend(3, 0, () -> {
                    long start = System.nanoTime();
                    Thread.sleep(100);
                    early.add(System.nanoTime() - start < 100_000_000 ? 1 : 0);
                }));
            }
        }
        System.out.println("woke early: " + early);
    }
}
