// flags: -Xmx256m -Xms256m -XX:+UseSerialGC -XX:PretenureSizeThreshold=1m
import java.lang.management.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class Thresholds {
    static final BlockingQueue<Notification> told = new LinkedBlockingQueue<>();
    static volatile byte[] ballast;

    static void next(String what, long threshold) throws Exception {
        Notification n = told.take();
        MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) n.getUserData());
        System.out.println(what + ": " + n.getType() + " " + info.getCount() + " " + (info.getUsage().getUsed() >= threshold));
    }

    public static void main(String[] args) throws Exception {
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, x) -> told.add(n), null, null);
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(p -> p.getType() == MemoryType.HEAP && p.isUsageThresholdSupported()).findFirst().get();
        long threshold = 48 << 20;
        pool.setUsageThreshold(threshold);
        for (int round = 0; round < 2; round++) {
            ballast = new byte[64 << 20];
            next("crossed", threshold);
            System.gc(); // It stays above, which is no new crossing.
            System.out.println(pool.isUsageThresholdExceeded() + " " + pool.getUsageThresholdCount());
            ballast = null;
            System.gc();
            while (pool.isUsageThresholdExceeded()) Thread.sleep(1);
        }

        pool.setUsageThreshold(0);
        ballast = new byte[64 << 20];
        pool.setUsageThreshold(threshold);
        next("set below the usage", threshold);
        pool.setUsageThreshold(0);

        pool.setCollectionUsageThreshold(threshold);
        for (int round = 0; round < 2; round++) {
            System.gc();
            next("collected", threshold);
        }
        System.out.println(pool.isCollectionUsageThresholdExceeded() + " " + pool.getCollectionUsageThresholdCount());
        ballast = null;
        System.gc();
        while (pool.isCollectionUsageThresholdExceeded()) Thread.sleep(1);
        System.out.println("left over " + told.size());
    }
}
