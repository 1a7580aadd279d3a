import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;

/**
 * Workers move money about a large heap, in hot code, while their classes are retransformed and the threads and
 * the heap are dumped. It is its own agent. The argument is how many seconds it lasts.
 */
public class Mixture {
    record Entry(long cents, String memo, Entry earlier) {}

    static final class Overdrawn extends Exception {
        Overdrawn() { super(null, null, false, false); }
    }

    static final class Ledger {
        static final int ACCOUNTS = 250_000, OPENING = 100;
        final Map<Integer, Entry> accounts = new HashMap<>();

        Ledger() { for (int i = 0; i < ACCOUNTS; i++) accounts.put(i, new Entry(OPENING, memo(OPENING), null)); }

        static String memo(long cents) {
            CRC32 sum = new CRC32();
            sum.update((int) cents);
            return cents + ":" + sum.getValue();
        }

        void add(int account, long cents) throws Overdrawn {
            Entry last = accounts.get(account);
            if (!last.memo.equals(memo(last.cents))) throw new AssertionError(last);
            long balance = Optional.of(last).map(e -> e.cents + cents).filter(b -> b >= 0).orElseThrow(Overdrawn::new);
            accounts.put(account, new Entry(balance, memo(balance), last.earlier == null ? last : null));
        }

        synchronized void transfer(int from, int to, long cents) {
            try {
                add(from, -cents);
                add(to, cents);
            } catch (Overdrawn e) {
                refused.incrementAndGet();
            }
        }

        synchronized void audit() {
            long total = accounts.values().stream().mapToLong(Entry::cents).sum();
            if (total != (long) ACCOUNTS * OPENING) throw new AssertionError(total);
        }
    }

    static final AtomicLong refused = new AtomicLong();
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    static void work(Ledger ledger, long end) {
        for (Random random = ThreadLocalRandom.current(); System.nanoTime() < end; ) {
            for (int i = 0; i < 20_000; i++) ledger.transfer(random.nextInt(Ledger.ACCOUNTS), random.nextInt(Ledger.ACCOUNTS), random.nextInt(150));
        }
    }

    public static void main(String[] args) throws Exception {
        List<Ledger> ledgers = List.of(new Ledger(), new Ledger());
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.parseLong(args[0]));
        ExecutorService pool = Executors.newCachedThreadPool();
        List<Future<?>> workers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Ledger ledger = ledgers.get(i % 2);
            workers.add(pool.submit(() -> work(ledger, end)));
        }
        Class<?>[] victims = {Ledger.class, HashMap.class, Entry.class, Optional.class, Integer.class, String.class, CRC32.class, Mixture.class};
        for (int round = 0; round == 0 || System.nanoTime() < end; round++) {
            Thread.sleep(200);
            instrumentation.retransformClasses(victims[round % victims.length]);
            ManagementFactory.getThreadMXBean().dumpAllThreads(true, false);
            ledgers.get(round % 2).audit();
            if (round % 32 == 0) {
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("heap.hprof", round % 64 != 0);
                Files.delete(Path.of("heap.hprof"));
            }
        }
        pool.shutdown();
        for (Future<?> worker : workers) worker.get();
        ledgers.forEach(Ledger::audit);
        System.out.println("the books balance, and some transfers were refused: " + (refused.get() > 0));
    }
}
