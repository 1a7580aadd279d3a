import java.nio.*;
import java.nio.charset.*;
import java.util.*;
import java.util.function.Supplier;

/** Searches, comparisons and coding of random short strings, often out of range, and of arrays. */
public class Text {
    static final Random random = new Random(1);
    static final Map<String, Integer> sums = new TreeMap<>();

    static String text() {
        String letters = new String[] {"ab", "ab\u00e9\u00ff", "ab\u0161\u20ac\ud83d\ude00"}[random.nextInt(3)];
        char[] chars = new char[random.nextInt(random.nextBoolean() ? 4 : 40)];
        for (int i = 0; i < chars.length; i++) chars[i] = letters.charAt(random.nextInt(letters.length()));
        return new String(chars);
    }

    static void note(String what, Supplier<Object> job) {
        Object result;
        try {
            result = job.get();
        } catch (RuntimeException e) {
            result = e instanceof IndexOutOfBoundsException ? "out of range" : e.getClass().getName();
        }
        int sum = sums.getOrDefault(what, 0);
        for (char c : Arrays.deepToString(new Object[] {result}).toCharArray()) sum = sum * 1000003 + c;
        sums.put(what, sum);
    }

    static void strings(String s, String t, int c, int i, int j) {
        note("equals", () -> s.equals(t) + " " + s.equals(new String(s.toCharArray())) + s.equals(i));
        note("compareTo", () -> s.compareTo(t));
        note("startsWith", () -> s.startsWith(t));
        note("hashCode", () -> s.hashCode());
        note("charAt", () -> s.length() + " " + s.charAt(i));
        note("indexOf char", () -> s.indexOf(c) + " " + s.indexOf(c, i) + " " + s.lastIndexOf(c));
        note("indexOf", () -> s.indexOf(t) + " " + s.indexOf(t, i) + " " + new StringBuilder(s).indexOf(t, j));
        note("substring", () -> s.substring(i, j).equals(new String(s.toCharArray(), i, j - i)));
        note("getChars", () -> {
            char[] out = new char[30];
            s.getChars(i, j, out, 3);
            return out;
        });
        note("append", () -> new StringBuilder(s).append(t).insert(0, s).toString());
        for (Charset set : new Charset[] {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII}) {
            note("getBytes " + set, () -> s.getBytes(set));
            note("encode " + set, () -> set.decode(set.encode(CharBuffer.wrap(s.toCharArray()))));
            note("decode " + set, () -> new String(s.getBytes(StandardCharsets.UTF_8), i, j, set));
        }
    }

    static void arrays(String s, String t, int c, int i, int j) {
        byte[] b = s.getBytes(StandardCharsets.UTF_8), other = t == null ? null : t.getBytes(StandardCharsets.UTF_8);
        char[] chars = s.toCharArray();
        int[] ints = s.codePoints().toArray();
        long[] longs = s.chars().mapToLong(x -> (long) x << 40).toArray();
        short[] shorts = new short[b.length];
        float[] floats = new float[b.length];
        double[] doubles = new double[b.length];
        boolean[] flags = new boolean[b.length];
        Object[] all = {b, other, chars, ints, longs, shorts, floats, doubles, flags};
        note("Arrays.equals", () -> "" + Arrays.equals(b, other) + Arrays.equals(ints, ints.clone()) + Arrays.equals(chars, t.toCharArray()));
        note("buffers", () -> ByteBuffer.wrap(b).compareTo(ByteBuffer.wrap(other)));
        note("fill range", () -> {
            Arrays.fill(b, i, j, (byte) c);
            Arrays.fill(shorts, i, j, (short) -c);
            Arrays.fill(floats, i, j, c / 3f);
            Arrays.fill(doubles, i, j, c / 3d);
            Arrays.fill(flags, i, j, true);
            Arrays.fill(chars, i, j, (char) c);
            Arrays.fill(ints, i, j, -c);
            Arrays.fill(longs, i, j, -c);
            return all;
        });
        note("Arrays.hashCode", () -> new int[] {Arrays.hashCode(other), Arrays.hashCode(chars), Arrays.hashCode(shorts), Arrays.hashCode(ints)});
        note("fill", () -> {
            Arrays.fill(other, (byte) c);
            Arrays.fill(shorts, (short) c);
            Arrays.fill(floats, -0f * c);
            Arrays.fill(doubles, -0d * c);
            Arrays.fill(flags, c > 0);
            Arrays.fill(chars, (char) c);
            Arrays.fill(ints, c);
            Arrays.fill(longs, c);
            return all;
        });
    }

    public static void main(String[] args) {
        int[] wanted = {'a', 'b', 0, 0xe9, 0xff, 0x161, 0x20ac, 0x1f600, 0x10061, -1, -159};
        for (int n = 0; n < 600; n++) {
            String s = text(), t = n % 50 == 49 ? null : text();
            int c = wanted[random.nextInt(wanted.length)], i = random.nextInt(12) - 2, j = random.nextInt(24) - 2;
            strings(s, t, c, i, j);
            strings(t, s, c, j, i);
            arrays(s, t, c, i, j);
        }
        sums.forEach((what, sum) -> System.out.println(what + " " + sum));
    }
}
