import java.util.Arrays;

/** Loops over arrays so long that compiled code takes them in strips, entered both by calls and while they run. */
public class LongLoops {
    static final int LENGTH = 300_007;

    static void number(int[] a, int from) { for (int i = 0; i < a.length; i++) a[i] = from + i * 3; }

    static void narrow(byte[] to, int[] from) { for (int i = to.length - 1; i >= 0; i--) to[i] ^= from[i] >> 3; }

    static void slide(byte[] a, int by) { for (int i = 0; i < a.length - by; i++) a[i + by] += a[i]; }

    static long sum(int[] a, byte[] b) {
        long sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }

    static void blend(double[] to, int[] from, double share) { for (int i = 0; i < to.length; i++) to[i] = to[i] * share + from[i]; }

    static int find(int[] a, int key) {
        for (int i = 0; i < a.length; i++) if (a[i] == key) return i;
        return -1;
    }

    static int fillUntilTheEnd(int[] a, int limit) {
        int i = 0;
        try {
            for (; i < limit; i++) a[i] += limit;
        } catch (ArrayIndexOutOfBoundsException e) {
            return -i;
        }
        return i;
    }

    public static void main(String[] args) {
        int[] ints = new int[LENGTH];
        byte[] bytes = new byte[LENGTH];
        double[] doubles = new double[LENGTH];
        for (int round = 0; round < 40; round++) {
            number(ints, round * 1001);
            narrow(bytes, ints);
            slide(bytes, 48 - round);
            blend(doubles, ints, 0.3 + round % 3);
            System.out.println(sum(ints, bytes) + " " + find(ints, 850_003) + " " + fillUntilTheEnd(ints, LENGTH - 36 + round));
        }
        System.out.println(Arrays.hashCode(ints) + " " + Arrays.hashCode(bytes) + " " + Arrays.hashCode(doubles));
    }
}
