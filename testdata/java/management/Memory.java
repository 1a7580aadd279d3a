// flags: -Xmx64m -XX:+UseSerialGC
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** What must hold of the memory beans, whatever the pools and collectors are called. */
public class Memory {
    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) throws Exception {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        System.out.println(memory.getHeapMemoryUsage().getMax() == Runtime.getRuntime().maxMemory());
        System.out.println(memory.getNonHeapMemoryUsage().getUsed() > 0);
        Set<String> byPool = new TreeSet<>(), byManager = new TreeSet<>();
        MemoryPoolMXBean tenured = null;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            for (String manager : pool.getMemoryManagerNames()) byPool.add(pool.getName() + "/" + manager);
            if (pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()) tenured = pool;
        }
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans()) {
            for (String pool : manager.getMemoryPoolNames()) byManager.add(pool + "/" + manager.getName());
        }
        System.out.println("pools and managers agree: " + byPool.equals(byManager));

        BlockingQueue<GarbageCollectionNotificationInfo> explicit = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((n, unused) -> {
                GarbageCollectionNotificationInfo info = GarbageCollectionNotificationInfo.from((CompositeData) n.getUserData());
                if (info.getGcCause().equals("System.gc()")) explicit.add(info);
            }, null, null);
        }
        BlockingQueue<String> alarms = new LinkedBlockingQueue<>();
        ((NotificationEmitter) memory).addNotificationListener((n, unused) -> alarms.add(n.getType()), null, null);
        tenured.setCollectionUsageThreshold(20 << 20);
        tenured.setUsageThreshold(20 << 20);

        long before = collections();
        byte[] ballast = new byte[24 << 20];
        memory.gc();
        GarbageCollectionNotificationInfo info = explicit.take();
        System.out.println(info.getGcAction() + " " + (info.getGcInfo().getMemoryUsageAfterGc().get(tenured.getName()).getUsed() > ballast.length));
        Set<String> kinds = new TreeSet<>();
        while (kinds.size() < 2) kinds.add(alarms.take());
        System.out.println(kinds + " " + (collections() > before) + " " + (tenured.getCollectionUsage().getUsed() > ballast.length));
        ballast = null;
        memory.gc();
        System.out.println("peak " + (tenured.getPeakUsage().getUsed() > 24 << 20) + ", now " + (tenured.getUsage().getUsed() > 24 << 20));
        tenured.resetPeakUsage();
        System.out.println("peak " + (tenured.getPeakUsage().getUsed() > 24 << 20));

        MemoryPoolMXBean classes = ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().startsWith("Meta")).findAny().get();
        classes.setUsageThreshold(1);
        while (classes.getUsageThresholdCount() == 0) memory.gc();
        System.out.println(classes.getType() + " exceeded: " + classes.isUsageThresholdExceeded());
    }
}
