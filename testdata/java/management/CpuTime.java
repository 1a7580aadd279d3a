import java.lang.management.ManagementFactory;
import java.util.concurrent.*;

public class CpuTime {
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        com.sun.management.ThreadMXBean bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        System.out.println("supported " + bean.isThreadCpuTimeSupported());
        System.out.println("start-up counts " + (bean.getCurrentThreadCpuTime() > 1_000_000));

        Semaphore release = new Semaphore(0);
        Thread idler = new Thread(release::acquireUninterruptibly);
        Thread worker = new Thread(() -> { while (!done) {} });
        idler.start();
        worker.start();
        while (idler.getState() != Thread.State.WAITING) Thread.sleep(1);
        long first = bean.getThreadCpuTime(worker.getId()), idle = bean.getThreadCpuTime(idler.getId());
        while (bean.getThreadCpuTime(worker.getId()) < first + 100_000_000 || bean.getThreadUserTime(worker.getId()) == 0) Thread.sleep(5);

        long[] ids = {worker.getId(), idler.getId(), Long.MAX_VALUE};
        long[] user = bean.getThreadUserTime(ids), total = bean.getThreadCpuTime(ids);
        System.out.println("worker " + (total[0] > first && user[0] > 0));
        System.out.println("idler " + (idle > 0 && total[1] - idle < 10_000_000));
        System.out.println("no thread " + total[2] + " " + user[2] + " " + bean.getThreadCpuTime(new Thread().getId()));

        bean.setThreadCpuTimeEnabled(false);
        System.out.println("turned off " + bean.getThreadCpuTime(worker.getId()));
        bean.setThreadCpuTimeEnabled(true);
        done = true;
        release.release();
        worker.join();
        while (bean.getThreadCpuTime(worker.getId()) != -1) Thread.sleep(1);
        System.out.println("a thread that has ended has no time");
    }
}
