import java.util.*;
import java.util.concurrent.*;

public class Threads {
    interface Action { void run() throws Exception; }

    static void attempt(String what, Action action) {
        try {
            action.run();
            System.out.println(what + ": returned");
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main.getName() + " " + main.getPriority() + " " + main.getThreadGroup() + " " + main.getThreadGroup().getParent()
                + " " + main.getThreadGroup().activeCount() + " " + main.isAlive() + " " + main.getState());
        Object lock = new Object();
        attempt("wait unowned", () -> lock.wait());
        attempt("notify unowned", () -> lock.notifyAll());
        attempt("negative wait", () -> { synchronized (lock) { lock.wait(-1); } });
        attempt("negative sleep", () -> Thread.sleep(-1));
        attempt("holdsLock(null)", () -> Thread.holdsLock(null));
        attempt("sleep(0) interrupted", () -> { main.interrupt(); Thread.sleep(0); });
        attempt("wait interrupted", () -> { main.interrupt(); synchronized (lock) { lock.wait(Long.MAX_VALUE); } });
        attempt("join interrupted", () -> { main.interrupt(); main.join(); });
        System.out.println("flag " + Thread.interrupted());

        Thread idle = new Thread(() -> {});
        idle.interrupt();
        System.out.println("unstarted " + idle.isInterrupted() + " " + idle.getStackTrace().length + " " + idle.getState());
        idle.start();
        idle.join();
        System.out.println("ended " + idle.isInterrupted() + " " + idle.getStackTrace().length + " " + idle.getThreadGroup());
        attempt("second start", idle::start);

        CountDownLatch release = new CountDownLatch(1);
        Thread waiter = new Thread(new ThreadGroup("own"), () -> attempt("await", release::await), "waiter", 1);
        waiter.setDaemon(true);
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        attempt("setDaemon alive", () -> waiter.setDaemon(false));
        StackTraceElement[] stack = Thread.getAllStackTraces().get(waiter);
        System.out.println(stack[0].equals(waiter.getStackTrace()[0]) + " " + stack[0].getMethodName() + " " + stack[0].isNativeMethod()
                + " " + stack[stack.length - 1].getMethodName());
        System.out.println(main.getStackTrace()[0].getMethodName() + " " + main.getStackTrace()[1]);
        waiter.getThreadGroup().interrupt();
        waiter.join();
        Set<String> names = new TreeSet<>();
        for (Thread thread : Thread.getAllStackTraces().keySet()) names.add(thread.getName());
        names.retainAll(Arrays.asList("main", "Reference Handler", "Finalizer", "waiter"));
        System.out.println(names);
    }
}
