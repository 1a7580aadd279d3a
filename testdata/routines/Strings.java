import java.nio.*;
import java.nio.charset.*;
import java.util.*;

/** Searches, comparisons, coding and concatenation of strings in both of their forms. */
public class Strings extends Tally {
    static final String[] LETTERS = {"ab", "abcdefgh\u0000\u007f", "aaaaaaaaaaaaaaab\u0080\u00ff", "ab\u0161\u6162\u6100", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\u0100\u00e9"};

    static String text(int most) {
        String letters = LETTERS[random.nextInt(LETTERS.length)];
        char[] chars = new char[length(most)];
        for (int i = 0; i < chars.length; i++) chars[i] = letters.charAt(random.nextInt(letters.length()));
        return new String(chars);
    }

    static String partOf(String s) {
        int from = random.nextBoolean() ? 0 : random.nextInt(s.length() + 1);
        char[] part = s.substring(from, random.nextBoolean() ? s.length() : from + length(s.length() - from)).toCharArray();
        if (part.length > 0 && random.nextInt(3) == 0) part[random.nextInt(part.length)] ^= 1 << random.nextInt(9);
        return new String(part);
    }

    static void compare(String s, String t) {
        int from = index(s.length()), c = new int[] {'b', 'h', 0, 0xff, 0x161, 0x6261, 0x10061, -1}[random.nextInt(8)];
        note("equals", () -> all(s.equals(t), s.equals(null), s.equals(c), s.equals(s)));
        note("compareTo", () -> all(s.compareTo(t), t.compareTo(s)));
        note("compareTo null", () -> s.compareTo(null));
        note("hashCode", () -> all(s.hashCode(), t.hashCode()));
        note("startsWith", () -> all(s.startsWith(t), s.endsWith(t), s.startsWith(t, from), s.startsWith(t, s.indexOf(t))));
        note("indexOf a character", () -> all(s.indexOf(c), s.indexOf(c, from), s.lastIndexOf(c)));
        note("indexOf a string", () -> all(s.indexOf(t), s.indexOf(t, from), new StringBuilder(s).indexOf(t, from)));
        note("split and replace", () -> all(s.split("b"), s.replace(t, "-")));
    }

    static void code(String s) {
        int from = index(s.length()), to = index(s.length()), at = index(8);
        char[] chars = new char[s.length() + 4];
        note("getChars", () -> { s.getChars(from, to, chars, at); return chars; });
        note("from chars", () -> new String(s.toCharArray(), from, to - from));
        note("builder", () -> new StringBuilder(s).append('\u20ac').append(s).substring(from, to));
        note("append chars", () -> new StringBuilder(at == 8 ? "\u20ac" : "<").append(s.toCharArray(), from, Math.min(to - from, 1 << 16)).append('>'));
        for (Charset charset : new Charset[] {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII}) {
            byte[] bytes = s.getBytes(charset);
            note("getBytes", () -> bytes);
            note("from bytes", () -> new String(bytes, from, to - from, charset));
            note("encoder", () -> {
                ByteBuffer out = ByteBuffer.allocate(s.length() + 3);
                CharBuffer in = CharBuffer.wrap(s.toCharArray(), from, s.length() - from);
                return all(charset.newEncoder().encode(in, out, true), in.position(), out.array());
            });
            note("decoder", () -> charset.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from)).toString());
        }
    }

    static void join(String s, String t) {
        long[] edges = {0, -1, 9, -10, Integer.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong() >> random.nextInt(64)};
        long l = edges[Math.min(random.nextInt(16), edges.length - 1)];
        int i = (int) l;
        char c = (char) random.nextInt(270);
        note("concatenation", () -> all("" + i, s + l, "<" + s + "|" + t + ">", i + "" + c + (i < 0) + (byte) i + "\u00e9", "\u20ac" + l,
            ("" + c + s).equals(new StringBuilder().append(c).append(s).toString())));
    }

    public static void main(String[] args) {
        for (int i = 0; i < 4000 * ROUNDS; i++) {
            String s = text(i % 200 == 0 ? 20000 : 300);
            compare(s, i % 4 == 0 ? text(40) : partOf(s));
            if (i % 2 == 0) code(s);
            join(s, i % 5 == 0 ? null : text(40));
        }
        char[] same = new char[30000];
        Arrays.fill(same, 'a');
        String run = new String(same), wanted = run.substring(0, 300) + "ba";
        note("a search that matches nearly everywhere", () -> (run + wanted).indexOf(wanted));
        print();
    }
}
