import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;

/** The thread bean's stacks, locks and deadlocks. */
public class Threads {
    static class A {}
    static class B {}
    static class C {}

    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();

    interface Work { void run() throws Exception; }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(name) {
            @Override public void run() {
                try {
                    work.run();
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }
        };
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(Thread thread, String lockClass) throws Exception {
        for (;; Thread.sleep(2)) {
            LockInfo lock = BEAN.getThreadInfo(thread.getId()).getLockInfo();
            if (lock != null && lock.getClassName().contains(lockClass)) return;
        }
    }

    static void describe(Thread thread) {
        ThreadInfo info = BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName());
        for (MonitorInfo m : info.getLockedMonitors()) System.out.println("  holds " + m.getClassName() + " in " + m.getLockedStackFrame().getMethodName());
        for (LockInfo l : info.getLockedSynchronizers()) System.out.println("  owns " + l.getClassName());
    }

    static String names(long[] ids) {
        if (ids == null) return "none";
        Set<String> names = new TreeSet<>();
        for (ThreadInfo info : BEAN.getThreadInfo(ids)) names.add(info.getThreadName());
        return names.toString();
    }

    static synchronized void outer(A a, B b, C c) throws Exception {
        synchronized (a) {
            synchronized (b) {
                inner(a, b, c);
            }
        }
    }

    static void inner(A again, B merelyUsed, C c) throws Exception {
        synchronized (again) {
            synchronized (c) {
                c.wait();
            }
        }
        System.out.println(merelyUsed);
    }

    static void cross(Object first, Object second, CountDownLatch both) throws Exception {
        synchronized (first) {
            both.countDown();
            both.await();
            synchronized (second) {
                System.out.println("not reached");
            }
        }
    }

    static void mixed(ReentrantLock lock, Object monitor, CountDownLatch both, boolean lockFirst) throws Exception {
        if (lockFirst) lock.lock();
        synchronized (lockFirst ? new B() : monitor) {
            both.countDown();
            both.await();
            lock.lock();
            synchronized (monitor) {
                System.out.println("not reached");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        long started = BEAN.getTotalStartedThreadCount();
        Thread nested = start("nested", () -> outer(new A(), new B(), new C()));
        await(nested, "$C");
        describe(nested);
        System.out.println(BEAN.getThreadInfo(nested.getId(), 2).getStackTrace().length + " " + BEAN.getThreadInfo(nested.getId()).getStackTrace().length
            + " " + BEAN.getThreadInfo(nested.getId(), Integer.MAX_VALUE).getStackTrace()[3].getMethodName()
            + " " + BEAN.getThreadInfo(nested.getId()).getWaitedCount() + " " + (BEAN.getTotalStartedThreadCount() > started));
        System.out.println("deadlocked: " + names(BEAN.findDeadlockedThreads()));

        A a = new A();
        B b = new B();
        C c = new C();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch pair = new CountDownLatch(2), other = new CountDownLatch(2);
        Thread ab = start("ab", () -> cross(a, b, pair)), ba = start("ba", () -> cross(b, a, pair));
        Thread locker = start("locker", () -> mixed(lock, c, other, true)), parker = start("parker", () -> mixed(lock, c, other, false));
        await(ab, "Threads$B");
        await(ba, "Threads$A");
        await(locker, "Threads$C");
        await(parker, "ReentrantLock");
        for (Thread thread : Arrays.asList(ab, ba, locker, parker)) describe(thread);
        System.out.println("on monitors: " + names(BEAN.findMonitorDeadlockedThreads()) + ", in all: " + names(BEAN.findDeadlockedThreads()));

        Thread ended = start("ended", () -> {});
        ended.join();
        System.out.println(BEAN.getThreadInfo(ended.getId()) + " " + (BEAN.getThreadCount() == BEAN.getAllThreadIds().length)
            + " " + (BEAN.getPeakThreadCount() >= BEAN.getThreadCount()) + " " + (BEAN.getThreadCount() - BEAN.getDaemonThreadCount()));
        System.out.println(Arrays.stream(BEAN.dumpAllThreads(false, false)).anyMatch(info -> info.getThreadName().equals("main")));
        long before = BEAN.getCurrentThreadCpuTime();
        while (BEAN.getCurrentThreadCpuTime() < before + 1_000_000) Thread.yield();
        System.out.println("the clock runs " + (BEAN.getCurrentThreadUserTime() >= 0));
    }
}
