// release: 21..
// stderr: compare
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;

// Virtual threads can walk their stacks, as loggers do, and stay out of the counts of platform threads.
public class VirtualBesidePlatform {
    static String caller() {
        return StackWalker.getInstance().walk(frames -> frames.skip(1).findFirst().get().getMethodName());
    }

    static String work() {
        return caller();
    }

    public static void main(String[] args) throws Exception {
        int count = 2000; // Far more than there are carriers.
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        CountDownLatch finish = new CountDownLatch(1);
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            System.out.println(pool.submit(VirtualBesidePlatform::work).get());
            for (int i = 0; i < count; i++) {
                pool.submit(() -> {
                    finish.await();
                    return null;
                });
            }
            System.out.println("live " + (bean.getThreadCount() < count) + ", daemons " + (bean.getDaemonThreadCount() < count));
            finish.countDown();
        }
        System.out.println("peak " + (bean.getPeakThreadCount() < count) + ", started " + (bean.getTotalStartedThreadCount() < count));
    }
}
