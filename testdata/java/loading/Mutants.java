// args: 3000
import java.io.*;
import java.util.*;
import java.util.function.*;

/**
 * Damages valid classes at random, always in the same way, and defines and links each. That must end
 * in success or a linkage error. A second argument prints every outcome, to compare with another VM's.
 */
public class Mutants {
    interface Shape extends Comparable<Shape> {
        int SIDES = "four".length();
        double area();
        default int compareTo(Shape other) { return Double.compare(area(), other.area()); }
        static Shape unit() { return () -> 1; }
    }

    enum Colour {
        RED, GREEN;
        Colour next() { return values()[(ordinal() + 1) % 2]; }
    }

    @Deprecated
    static class Square<T extends Number> extends AbstractList<T> implements Shape, Serializable {
        static final long serialVersionUID = 1;
        static final String NAME = "square";
        private volatile T side;

        public double area() { return side.doubleValue() * side.longValue(); }
        public T get(int i) { return i < SIDES ? side : null; }
        public synchronized int size() { return modCount + 4; }
        Supplier<String> name(int n) { return () -> NAME + n + side; }
    }

    static class Plain {
        static long[][] table = new long[2][3];

        static int count(InputStream in, Object lock) throws IOException {
            int n = 0;
            try {
                for (int c; (c = in.read()) >= 0; ) {
                    switch (c) {
                        case 1: case 2: case 3: n += c; break;
                        case 1000: table[1][n] ^= n * 3L; break;
                        default: synchronized (lock) { n--; }
                    }
                }
            } catch (EOFException | RuntimeException e) {
                throw new IOException(n > 0 ? e : new Error());
            } finally {
                in.close();
            }
            return lock instanceof Number ? ((Number) lock).intValue() : n;
        }
    }

    static class Definer extends ClassLoader {
        void link(String name, byte[] file) { defineClass(name, file, 0, file.length).getDeclaredConstructors(); }
    }

    static byte[] fileOf(Class<?> c) throws IOException {
        try (DataInputStream in = new DataInputStream(c.getResourceAsStream(c.getName() + ".class"))) {
            byte[] file = new byte[in.available()];
            in.readFully(file);
            return file;
        }
    }

    static byte[] damage(byte[] valid, Random random) {
        byte[] file = valid.clone();
        int at = file.length - 1 - random.nextInt(file.length >> random.nextInt(3)); // Code is towards the end.
        switch (random.nextInt(16)) {
            case 0: return Arrays.copyOf(file, at + random.nextInt(8));
            case 1: System.arraycopy(valid, at, file, at / 2, Math.min(4, file.length - at)); break;
            case 2: case 3: case 4: file[at] = (byte) random.nextInt(); break;
            case 5: case 6: case 7: file[at] = file[random.nextInt(file.length)]; break;
            case 8: case 9: case 10: file[at] ^= 1 << random.nextInt(8); break;
            default: file[at] += random.nextInt(9) - 4;
        }
        return file;
    }

    public static void main(String[] args) throws IOException {
        Class<?>[] seeds = {Shape.class, Colour.class, Square.class, Plain.class, Plain.class, Colour.class};
        byte[][] files = new byte[seeds.length][];
        for (int i = 0; i < seeds.length; i++) files[i] = fileOf(seeds[i]);
        files[4][7] = 49; // Verified by inference.
        files[5][7] = 50; // Falls back on it.

        Random random = new Random(1);
        int total = Integer.parseInt(args[0]);
        Map<String, Integer> outcomes = new TreeMap<>();
        for (int i = 0; i < total; i++) {
            Object outcome = "linked";
            try {
                new Definer().link(seeds[i % seeds.length].getName(), damage(files[i % seeds.length], random));
            } catch (LinkageError e) {
                outcome = e;
            }
            outcomes.merge(outcome instanceof Error ? outcome.getClass().getSimpleName() : "linked", 1, Integer::sum);
            if (args.length > 1) System.out.println(i + " " + outcome.toString().replaceAll("(?s)\n.*|@\\p{XDigit}+", "").replaceAll("[^ -~]", "?"));
        }
        outcomes.values().removeIf(count -> count < total / 100);
        System.out.println("common outcomes: " + outcomes.keySet());
    }
}
