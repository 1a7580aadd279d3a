import java.io.ByteArrayOutputStream;
import java.util.*;
import java.util.zip.*;

/**
 * Deflater and Inflater do what zlib does, call by call. Each line is a checksum over the bytes, counts
 * and states of one seeded series of calls. The optional arguments are the first seed and how many to try.
 */
public class Streams {
    static final int[] SIZES = {0, 1, 2, 3, 5, 6, 20, 261, 262, 263, 512, 4000, 8192, 32767, 32768, 32773, 65536, 70000, 140000};
    static final CRC32 seen = new CRC32();
    static final byte[] out = new byte[150000];
    static final byte[][] texts = new byte[6][300000];
    static Random random;

    /** Prose, noise, long runs, few letters, and frequencies so skewed that codes need limiting; and a mixture. */
    static void makeTexts() {
        random = new Random(0);
        for (int at = 0; at < texts[0].length; )
            for (byte c : (Integer.toString(random.nextInt(1 + random.nextInt(3000)) * 7919, 36) + " ").getBytes())
                if (at < texts[0].length) texts[0][at++] = c;
        random.nextBytes(texts[1]);
        for (int at = 0; at < texts[2].length; at += 1 + random.nextInt(700))
            Arrays.fill(texts[2], at, Math.min(at + 700, texts[2].length), (byte) random.nextInt(4));
        for (int at = 0; at < texts[3].length; at++) {
            texts[3][at] = (byte) random.nextInt(7);
            while (random.nextInt(100) < 60) texts[4][at]++;
        }
        for (int at = 0, size; at < texts[5].length; at += size) {
            size = Math.min(random.nextInt(3000), texts[5].length - at);
            System.arraycopy(texts[random.nextInt(5)], random.nextInt(20000), texts[5], at, size);
        }
    }

    static void see(long... values) {
        for (long value : values)
            for (int shift = 0; shift < 32; shift += 8) seen.update((int) (value >> shift));
    }

    static void see(Throwable thrown) { seen.update(thrown.toString().getBytes()); }

    static int size() {
        int size = SIZES[random.nextInt(SIZES.length)];
        return random.nextBoolean() ? size : random.nextInt(size + 1);
    }

    static int deflate(Deflater z, int room, int flush, ByteArrayOutputStream all) {
        int n = z.deflate(out, 0, room, flush);
        seen.update(out, 0, n);
        all.write(out, 0, n);
        see(n, z.getTotalIn(), z.getAdler(), z.finished() ? 1 : 0);
        return n;
    }

    static void finish(Deflater z, int room, ByteArrayOutputStream all) {
        z.finish();
        while (!z.finished()) deflate(z, room, Deflater.NO_FLUSH, all);
    }

    static void everySetting() {
        for (int level = -1; level <= 9; level++)
            for (int strategy = 0; strategy <= 2; strategy++) {
                seen.reset();
                for (byte[] text : texts)
                    for (int size : new int[] {0, 1, 100, 70000}) {
                        Deflater z = new Deflater(level, size == 100);
                        z.setStrategy(strategy);
                        z.setInput(text, 0, size);
                        finish(z, 512, new ByteArrayOutputStream());
                        z.end();
                    }
                System.out.println("level " + level + " strategy " + strategy + ": " + seen.getValue());
            }
    }

    /** Mixes input, flushes, dictionaries and changes of parameters, also while output is waiting. */
    static byte[] compress(Deflater z, boolean raw, byte[] dictionary) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        byte[] text = texts[random.nextInt(texts.length)];
        if (dictionary != null) z.setDictionary(dictionary);
        for (int steps = random.nextInt(12); steps > 0; steps--) {
            int size = size(), room = Math.max(size(), 6 + size / 500), flush = new int[] {0, 0, 0, 2, 2, 3}[random.nextInt(6)];
            if (random.nextInt(3) == 0) z.setLevel(Math.max(random.nextInt(12) - 2, 0));
            if (random.nextInt(6) == 0) z.setStrategy(random.nextInt(3));
            if (z.needsInput()) z.setInput(text, random.nextInt(random.nextBoolean() ? 100 : 100000), size);
            if (random.nextInt(4) == 0) {
                deflate(z, size(), flush, all);
                continue;
            }
            for (int calls = 0; calls < 1000 && (deflate(z, room, flush, all) == room || !z.needsInput()); calls++) { }
            if (random.nextInt(12) == 0 && (flush != 0 || !raw))
                try { z.setDictionary(text, 0, size()); } catch (IllegalArgumentException e) { see(e); }
        }
        finish(z, 1 + all.size() / 1000 + size(), all);
        if (random.nextInt(8) == 0) {
            int level = random.nextInt(10);
            z.setLevel(level);
            try { deflate(z, 100, Deflater.NO_FLUSH, all); } catch (InternalError e) { see(e); }
        }
        return all.toByteArray();
    }

    /** Feeds a stream in pieces, until it ends, fails or runs out. */
    static void expand(Inflater z, byte[] stream, boolean raw, byte[] dictionary) {
        z.reset();
        if (raw && dictionary != null) z.setDictionary(dictionary);
        int piece = 1 + stream.length / 300 + size(), room = 1 + stream.length / 100 + size(), at = 0;
        try {
            for (int calls = 0; calls < 2000 && !z.finished(); calls++) {
                int limit = Math.min(random.nextInt(20) == 0 ? random.nextInt(3) : room, out.length), guarded = Math.min(limit, 600);
                Arrays.fill(out, 0, guarded, (byte) 0x55);
                int n = z.inflate(out, 0, limit);
                seen.update(out, 0, Math.max(n, guarded));
                see(n, z.getRemaining(), z.getTotalIn(), z.getAdler(), z.finished() ? 1 : 0, z.needsDictionary() ? 1 : 0);
                if (z.needsDictionary()) {
                    z.setDictionary(dictionary == null ? out : dictionary);
                } else if (z.needsInput() && at < stream.length) {
                    z.setInput(stream, at, Math.min(piece, stream.length - at));
                    at += piece;
                } else if (n < limit) {
                    break;
                }
            }
        } catch (DataFormatException | IllegalArgumentException e) {
            see(e);
            see(z.getRemaining(), z.getTotalIn(), z.getTotalOut(), z.getAdler());
            try { z.inflate(out); } catch (DataFormatException again) { see(again); }
            try { z.setDictionary(out, 0, 1); } catch (IllegalArgumentException again) { see(again); }
        }
    }

    static String series(int seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        boolean raw = random.nextBoolean();
        Deflater deflater = new Deflater(random.nextInt(10), raw);
        Inflater inflater = new Inflater(raw);
        StringBuilder sums = new StringBuilder();
        for (int round = 0; round < 2; round++, deflater.reset()) {
            byte[] dictionary = random.nextInt(3) == 0 ? Arrays.copyOf(texts[random.nextInt(texts.length)], size()) : null;
            seen.reset();
            byte[] stream = compress(deflater, raw, dictionary);
            sums.append(" deflated ").append(seen.getValue());
            seen.reset();
            expand(inflater, Arrays.copyOf(stream, stream.length + 9), raw, dictionary);
            expand(inflater, Arrays.copyOf(stream, random.nextInt(Math.min(stream.length, 20000))), raw, dictionary);
            for (int i = 0; i < 10; i++) {
                byte[] damaged = Arrays.copyOf(stream, Math.min(stream.length, 2000));
                for (int flips = 1 + random.nextInt(3); flips > 0; flips--)
                    damaged[random.nextInt(Math.min(damaged.length, 4 << i))] ^= 1 << random.nextInt(8);
                expand(inflater, damaged, raw, dictionary);
            }
            sums.append(" inflated ").append(seen.getValue());
        }
        deflater.end();
        inflater.end();
        return sums.toString();
    }

    public static void main(String[] args) {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0, count = args.length > 1 ? Integer.parseInt(args[1]) : 100;
        makeTexts();
        everySetting();
        for (int seed = first; seed < first + count; seed++) System.out.println("seed " + seed + series(seed));
    }
}
