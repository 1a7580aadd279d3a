import java.lang.management.*;
import java.util.concurrent.CountDownLatch;

public class Usage {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        com.sun.management.ThreadMXBean bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long self = Thread.currentThread().getId(), before = bean.getThreadAllocatedBytes(self);
        for (int i = 0; i < 10_000; i++) sink = new byte[1000];
        sink = new byte[10 << 20];
        System.gc();
        long used = bean.getThreadAllocatedBytes(self) - before;
        System.out.println("allocated " + (used > 20_000_000 && used < 23_000_000));

        Object lock = new Object();
        CountDownLatch allocated = new CountDownLatch(1);
        Thread other = new Thread(() -> {
            sink = new long[1 << 20];
            allocated.countDown();
            synchronized (lock) {}
        });
        System.out.println("before monitoring " + bean.getThreadInfo(self).getWaitedTime());
        bean.setThreadContentionMonitoringEnabled(true);
        synchronized (lock) {
            other.start();
            allocated.await();
            while (other.getState() != Thread.State.BLOCKED) Thread.yield();
            Thread.sleep(30);
            System.out.println("blocked " + (bean.getThreadInfo(other.getId()).getBlockedTime() >= 20));
            System.out.println("waited " + (bean.getThreadInfo(self).getWaitedTime() >= 20));
            long[] each = bean.getThreadAllocatedBytes(new long[] {other.getId(), Long.MAX_VALUE});
            System.out.println("megabytes " + (each[0] >> 20) + ", of no thread " + each[1]);
        }
    }
}
