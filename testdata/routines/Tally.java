import java.math.BigInteger;
import java.nio.Buffer;
import java.util.*;
import java.util.concurrent.Callable;

/** Random inputs, and a checksum of the outcomes of each operation that relies on no routine. */
class Tally {
    static final Random random = new Random(Long.getLong("seed", 1));
    static final int ROUNDS = Integer.getInteger("rounds", 1);
    private static final Map<String, long[]> sums = new TreeMap<>();

    /** Returns a length, which is most often near the size of a vector or two. */
    static int length(int most) {
        return random.nextInt(1 + Math.min(most, new int[] {4, 18, 40, 70, 300, most}[random.nextInt(6)]));
    }

    /** Returns an index up to a limit, and now and then one that is not. */
    static int index(int limit) {
        if (limit < 0 || random.nextInt(12) == 0) return new int[] {-1, limit + 1, Integer.MAX_VALUE, Integer.MIN_VALUE}[random.nextInt(4)];
        return random.nextBoolean() ? random.nextInt(limit + 1) : random.nextBoolean() ? 0 : limit;
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static void note(String what, Callable<?> operation) {
        long[] sum = sums.computeIfAbsent(what, k -> new long[2]);
        try {
            sum[0] = fold(sum[0], operation.call());
        } catch (Exception e) {
            sum[0] = fold(sum[0], e instanceof IndexOutOfBoundsException ? "out of range" : e.getClass().getName());
            sum[1]++;
        }
    }

    private static long fold(long sum, Object o) {
        sum = sum * 1000003 + 1;
        if (o instanceof Object[]) for (Object e : (Object[]) o) sum = fold(sum, e);
        else if (o instanceof byte[]) for (byte e : (byte[]) o) sum = sum * 1000003 + e;
        else if (o instanceof char[]) for (char e : (char[]) o) sum = sum * 1000003 + e;
        else if (o instanceof short[]) for (short e : (short[]) o) sum = sum * 1000003 + e;
        else if (o instanceof int[]) for (int e : (int[]) o) sum = sum * 1000003 + e;
        else if (o instanceof long[]) for (long e : (long[]) o) sum = sum * 1000003 + e;
        else if (o instanceof String) for (int i = 0; i < ((String) o).length(); i++) sum = sum * 1000003 + ((String) o).charAt(i);
        else if (o instanceof BigInteger) sum = fold(sum, ((BigInteger) o).toByteArray());
        else if (o instanceof Number || o instanceof Boolean) sum += o.hashCode();
        else if (o instanceof Buffer) sum += o.hashCode();
        else if (o != null) sum = fold(sum, o.toString());
        return sum;
    }

    static Object[] all(Object... outcomes) {
        return outcomes;
    }

    static void print() {
        sums.forEach((what, sum) -> System.out.println(what + ": " + Long.toHexString(sum[0]) + ", " + sum[1] + " threw"));
    }
}
