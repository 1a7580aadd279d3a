import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.instrument.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;

/**
 * Workers move money about a large heap, in hot code, and call C. Meanwhile their classes are redefined, others are
 * unloaded, and the threads and the heap are dumped. It is its own agent, and ends with its standard input.
 */
public class Mixture {
    record Entry(long cents, String memo, Entry earlier) {}

    static final class Overdrawn extends Exception {
        Overdrawn() { super(null, null, false, false); }
    }

    static final class Ledger {
        static final int ACCOUNTS = Integer.getInteger("accounts", 250_000), OPENING = 100;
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

    interface Job { void run() throws Exception; }

    static final AtomicLong refused = new AtomicLong();
    static final Ledger[] ledgers = {new Ledger(), new Ledger()};
    static final byte[][] ballast = new byte[8][]; // It lives to be old, so that the old objects keep growing.
    static Instrumentation instrumentation;
    static volatile boolean closing;
    static volatile int edition; // Teller's is no older.

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    static Runnable unchecked(Job job) {
        return () -> {
            try {
                job.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        };
    }

    static Thread start(ThreadFactory factory, Job job) {
        Thread thread = factory.newThread(unchecked(job));
        thread.start();
        return thread;
    }

    static void work(Ledger ledger) {
        for (Random random = ThreadLocalRandom.current(); !closing; ) {
            for (int i = 0; i < 20_000; i++) {
                ledger.transfer(random.nextInt(Ledger.ACCOUNTS), random.nextInt(Ledger.ACCOUNTS), random.nextInt(150));
                if (i % 8 == 0) Teller.serve(edition, null);
            }
        }
    }

    static void redefineTeller() throws Exception {
        String file = Files.readString(Path.of("Teller.class"), StandardCharsets.ISO_8859_1);
        byte[] next = file.replace(Teller.EDITION, "edition %07d".formatted(edition + 1)).getBytes(StandardCharsets.ISO_8859_1);
        instrumentation.redefineClasses(new ClassDefinition(Teller.class, next));
        Teller.announce(++edition);
    }

    /** Starts threads that stay in the present Teller for more editions than the VM keeps for their own sake. */
    static List<Thread> startWaiting(CountDownLatch open, int awaited) throws Exception {
        List<Thread> threads = new ArrayList<>(List.of(start(Thread::new, () -> Teller.serve(awaited, null))));
        if (Runtime.version().feature() >= 21) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            ThreadFactory virtual = (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
            for (int i = 0; i < 1200; i++) threads.add(start(virtual, () -> Teller.queue(open))); // More than keep their stacks.
        }
        return threads;
    }

    /** Leaves classes to be unloaded. */
    static void visit() throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(".").toUri().toURL()}, null)) {
            instrumentation.retransformClasses(Class.forName("Mixture$Entry", true, loader));
        }
    }

    static void dumpHeap(boolean live) throws Exception {
        Files.deleteIfExists(Path.of("heap.hprof"));
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("heap.hprof", live);
    }

    static void round(int round) throws Exception {
        final int steps = 12;
        Class<?>[] victims = {Ledger.class, HashMap.class, Entry.class, Optional.class, Integer.class, String.class, CRC32.class, Mixture.class, Teller.class};
        CountDownLatch open = new CountDownLatch(1);
        List<Thread> waiting = startWaiting(open, edition + steps);
        for (int step = 0; step < steps; step++) {
            Thread.sleep(closing ? 0 : 100);
            ballast[edition % ballast.length] = new byte[4 << 20];
            Teller.serve(edition, unchecked(Mixture::redefineTeller));
            if (step % 2 == 0) instrumentation.retransformClasses(victims[edition / 2 % victims.length]);
            if (step % 4 == 0) ManagementFactory.getThreadMXBean().dumpAllThreads(true, false);
        }
        visit();
        ledgers[round % 2].audit();
        if (round % 8 == 0) dumpHeap(round % 16 != 0);
        open.countDown();
        for (Thread thread : waiting) thread.join();
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        System.load(Path.of("libmixture.so").toAbsolutePath().toString());
        Teller.bind();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Ledger ledger = ledgers[i % 2];
            threads.add(start(Thread::new, () -> work(ledger)));
        }
        threads.add(start(Thread::new, () -> closing = System.in.read() < 0));
        for (int round = 0; round == 0 || !closing; round++) {
            round(round);
            String peak = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1");
            System.out.println("round " + round + ", peak " + Long.parseLong(peak) / 1024 + " MB");
        }
        for (Thread thread : threads) thread.join();
        for (Ledger ledger : ledgers) ledger.audit();
        System.out.println("the books balance, and some transfers were refused: " + (refused.get() > 0));
    }
}
