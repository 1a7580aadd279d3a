// release: ..17
// javac: -nowarn
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class StopAndSuspend {
    static volatile long counter;
    static final Object lock = new Object();

    interface Work { void run(CountDownLatch started) throws Exception; }

    static Thread start(String name, Work work) throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            try {
                work.run(started);
                System.out.println(name + " returned");
            } catch (ThreadDeath | Exception e) {
                System.out.println(name + ": " + e);
            }
        });
        thread.start();
        started.await();
        return thread;
    }

    static void stop(String name, Thread.State state, Work work) throws Exception {
        Thread thread = start(name, work);
        while (thread.getState() != state) Thread.yield();
        Thread.sleep(20);
        thread.stop();
        thread.join();
    }

    static synchronized void spin() { while (true) counter++; }

    public static void main(String[] args) throws Exception {
        stop("sleeping", Thread.State.TIMED_WAITING, s -> { s.countDown(); Thread.sleep(1_000_000); });
        stop("waiting", Thread.State.WAITING, s -> { s.countDown(); synchronized (lock) { lock.wait(); } });
        stop("parked", Thread.State.WAITING, s -> { s.countDown(); while (true) LockSupport.park(); });
        stop("spinning with two locks", Thread.State.RUNNABLE, s -> { synchronized (lock) { s.countDown(); spin(); } });
        synchronized (lock) { synchronized (StopAndSuspend.class) { System.out.println("both are free"); } }
        stop("a loop that never calls", Thread.State.RUNNABLE, s -> {
            StringBuilder local = new StringBuilder("the handler's local lives");
            try {
                s.countDown();
                for (int i = 0; ; i += 2) if (i == 1) spin();
            } finally {
                System.gc();
                for (int i = 0; i < 100_000; i++) new StringBuilder("other").append(i);
                System.out.println(local);
            }
        });
        start("itself", s -> { s.countDown(); Thread.currentThread().stop(); }).join();

        Thread counting = start("counting", s -> { s.countDown(); spin(); });
        for (long first = counter; counter == first; ) Thread.yield(); // It must not be suspended within the latch.
        counting.suspend();
        Thread.sleep(20);
        long before = counter;
        System.gc();
        Thread.sleep(20);
        System.out.println("still while suspended: " + (counter == before) + " " + counting.getState());
        System.out.println(java.lang.management.ManagementFactory.getThreadMXBean().getThreadInfo(counting.getId()).isSuspended());
        counting.resume();
        while (counter == before) Thread.yield();
        counting.suspend();
        counting.stop();
        counting.join();
        counting.stop();
        counting.suspend();
        System.out.println(counting.getState());
    }
}
