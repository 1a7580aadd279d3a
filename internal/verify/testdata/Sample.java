import java.util.*;
import java.util.function.*;

/** Ordinary code with many kinds of instruction and attribute, for tests to damage. */
class Sample implements Comparable<Sample> {
    static final long BIG = 1L << 40;
    static final String TEXT = "caf\u00e9";
    private final int[][] grid = new int[2][3];
    @Deprecated List<String> names;

    Sample(boolean sorted) {
        this(sorted ? new LinkedList<String>() : new ArrayList<String>(4));
    }

    Sample(List<String> names) {
        this.names = names;
    }

    public int compareTo(Sample other) {
        return grid[0][1]++ - other.names.size();
    }

    synchronized double sum(long from, float step, Object... more) throws Exception {
        double total = from * step;
        for (Object each : more) {
            try {
                total += each instanceof Number ? ((Number) each).longValue() : BIG;
            } catch (IllegalStateException | ArithmeticException e) {
                throw new Exception(TEXT, e);
            } finally {
                from <<= 1;
            }
        }
        return total;
    }

    static Object pick(int key, byte[] bytes, long[] longs) {
        switch (key) {
            case 1: return Sample.class;
            case 2: return bytes.clone();
            case 3: longs[key] += bytes[0];
        }
        synchronized (longs) {
            switch (key) {
                case -100: return new char[key];
                case 100: return new String[key];
                default: return null;
            }
        }
    }
}

interface Modern {
    int LIMIT = Integer.parseInt("3");

    void run();

    default Supplier<String> describe(int n) {
        class Local {}
        return () -> "n = " + n + new Local();
    }
}
