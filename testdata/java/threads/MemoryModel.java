import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;

/** What the Java memory model promises (JLS 17.4), while threads run in parallel and allocate. */
public class MemoryModel {
    interface Work { void run(int id) throws Exception; }

    static void inParallel(int threads, Work work) throws InterruptedException {
        List<Thread> all = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int id = i;
            all.add(new Thread(() -> { try { work.run(id); } catch (Exception e) { System.out.println(e); } }));
        }
        all.forEach(Thread::start);
        for (Thread thread : all) thread.join();
    }

    // Peterson's lock excludes only if a volatile write is ordered before a later volatile read.
    static volatile boolean wants0, wants1;
    static volatile byte turn;
    static int guarded;

    static void peterson(int id) {
        for (int i = 0; i < 3000; i++) {
            if (id == 0) wants0 = true; else wants1 = true;
            turn = (byte) (1 - id);
            while ((id == 0 ? wants1 : wants0) && turn != id) Thread.yield();
            guarded++;
            if (id == 0) wants0 = false; else wants1 = false;
        }
    }

    static volatile long wide;

    public static void main(String[] args) throws Exception {
        inParallel(2, MemoryModel::peterson);
        System.out.println("Peterson " + guarded);

        LongAdder torn = new LongAdder();
        inParallel(2, id -> {
            for (int i = 0; i < 100000; i++) {
                wide = -id;
                long seen = wide;
                if (seen != 0 && seen != -1) torn.increment();
            }
        });
        System.out.println("torn " + torn);

        AtomicLong atomic = new AtomicLong();
        ReentrantLock lock = new ReentrantLock();
        ConcurrentHashMap<String, Integer> counts = new ConcurrentHashMap<>();
        CyclicBarrier barrier = new CyclicBarrier(4, System::gc);
        int[] plain = new int[2];
        inParallel(4, id -> {
            for (int i = 0; i < 10000; i++) {
                atomic.incrementAndGet();
                counts.merge(("key" + i % 100).intern(), 1, Integer::sum);
                synchronized (plain) { plain[0]++; }
                lock.lock();
                try { plain[1]++; } finally { lock.unlock(); }
                if (i % 2500 == 0) barrier.await();
            }
        });
        System.out.println(atomic + " " + counts.size() + " " + counts.get("key7") + " " + plain[0] + " " + plain[1]);

        SynchronousQueue<int[]> queue = new SynchronousQueue<>();
        inParallel(2, id -> {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                if (id == 0) queue.put(new int[] {i}); else sum += queue.take()[0];
            }
            if (id == 1) System.out.println("handed over " + sum);
        });
        System.out.println(new ForkJoinPool(4).submit(() -> LongStream.range(0, 200000).parallel().boxed().reduce(0L, Long::sum)).get());
    }
}
