import java.io.RandomAccessFile;
import java.lang.reflect.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.util.*;
import java.util.concurrent.atomic.*;
import sun.misc.Unsafe;

/** Copies, fills, comparisons and hashes of arrays and of memory outside the heap, and natives that allocate. */
public class Memory extends Tally {
    static final Class<?>[] TYPES = {byte.class, char.class, short.class, int.class, long.class, Object.class, Number.class, Integer.class, Comparable.class};

    static Object array(Class<?> type, int length) {
        Object array = Array.newInstance(type, length);
        boolean mixed = random.nextBoolean();
        for (int i = 0; i < length; i++) {
            long v = random.nextLong();
            if (array instanceof byte[]) ((byte[]) array)[i] = (byte) v;
            else if (array instanceof char[]) ((char[]) array)[i] = (char) v;
            else if (array instanceof short[]) ((short[]) array)[i] = (short) v;
            else if (array instanceof int[]) ((int[]) array)[i] = (int) v;
            else if (array instanceof long[]) ((long[]) array)[i] = v;
            else if (v % 9 != 0) ((Object[]) array)[i] = mixed && v % 20 == 1 && type != Integer.class ? (Object) v : (Object) (int) v;
        }
        return array;
    }

    static void copies(int most) {
        Class<?> type = TYPES[random.nextInt(TYPES.length)];
        Object from = array(type, length(most));
        Object to = random.nextBoolean() ? from : array(random.nextInt(3) == 0 ? TYPES[random.nextInt(TYPES.length)] : type, length(most));
        int n = index(Math.min(Array.getLength(from), Array.getLength(to)));
        int i = index(Array.getLength(from) - n), j = index(Array.getLength(to) - n);
        note("arraycopy", () -> { System.arraycopy(from, i, to, j, n); return null; });
        note("arraycopy's result", () -> to);
        note("newInstance", () -> Array.newInstance(type, n > most ? -1 : n));
        if (from instanceof Object[]) note("clone", () -> all(((Object[]) from).clone(), ((Object[]) from).clone().getClass()));
    }

    static void primitives(int most) {
        int length = length(most), from = index(length), to = index(length), changed = random.nextInt(length + 1);
        long v = random.nextLong();
        byte[] b = (byte[]) array(byte.class, length), b2 = b.clone();
        char[] c = (char[]) array(char.class, length), c2 = c.clone();
        short[] s = (short[]) array(short.class, length), s2 = s.clone();
        int[] i = (int[]) array(int.class, length), i2 = i.clone();
        long[] l = (long[]) array(long.class, length), l2 = l.clone();
        note("clone", () -> all(b2, c2, s2, i2, l2));
        note("hashCode", () -> all(Arrays.hashCode(b), Arrays.hashCode(c), Arrays.hashCode(s), Arrays.hashCode(i)));
        if (changed < length && random.nextBoolean()) {
            b2[changed] ^= 1 << (v & 7);
            c2[changed] ^= 1 << (v & 15);
            s2[changed] ^= 1 << (v & 15);
            i2[changed] ^= 1 << v;
            l2[changed] ^= 1L << v;
        }
        note("equals", () -> all(Arrays.equals(b, b2), Arrays.equals(c, c2), Arrays.equals(s, s2), Arrays.equals(i, i2), Arrays.equals(l, l2),
            Arrays.equals(b, Arrays.copyOf(b, changed)), Arrays.equals(b, null)));
        for (Object[] pair : new Object[][] {{b, b2}, {c, c2}, {s, s2}, {i, i2}, {l, l2}}) {
            Class<?> t = pair[0].getClass();
            note("mismatch", () -> Arrays.class.getMethod("mismatch", t, t).invoke(null, pair));
            note("mismatch of ranges", () -> Arrays.class.getMethod("mismatch", t, int.class, int.class, t, int.class, int.class)
                .invoke(null, pair[0], from, length, pair[1], from, to));
        }
        note("compare buffers", () -> all(ByteBuffer.wrap(b, from, length - from).compareTo(direct(b2, from)),
            IntBuffer.wrap(i).compareTo(IntBuffer.wrap(i2)), direct(b, 0).equals(direct(b2, 0))));
        note("fill a range", () -> {
            Arrays.fill(b, from, to, (byte) v);
            Arrays.fill(c, from, to, (char) v);
            Arrays.fill(s, from, to, (short) v);
            Arrays.fill(i, from, to, (int) v);
            Arrays.fill(l, from, to, v);
            return all(b, c, s, i, l);
        });
        note("fill", () -> {
            float[] f = new float[length];
            Arrays.fill(b2, (byte) v);
            Arrays.fill(c2, (char) v);
            Arrays.fill(l2, v);
            Arrays.fill(f, v);
            return all(b2, c2, l2, Arrays.hashCode(f));
        });
    }

    static ByteBuffer direct(byte[] bytes, int position) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        ((Buffer) buffer).position(position);
        return buffer;
    }

    static void unsafe(Unsafe unsafe, long address, int room) {
        byte[] bytes = bytes(room);
        long base = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        int n = length(room), i = random.nextInt(room - n + 1), j = random.nextInt(room - n + 1);
        unsafe.copyMemory(bytes, base, null, address, room);
        unsafe.copyMemory(address + i, address + j, n);
        unsafe.setMemory(address + i / 2, n / 2, (byte) n);
        unsafe.copyMemory(null, address + j / 2, bytes, base + i, n);
        unsafe.setMemory(bytes, base + j, n / 3, (byte) i);
        unsafe.putBoolean(bytes, base + i / 2, n % 2 == 0);
        unsafe.putBooleanVolatile(null, address + j / 2, n % 3 == 0);
        note("Unsafe's booleans", () -> all(unsafe.getBoolean(bytes, base + j / 2), unsafe.getBooleanVolatile(null, address + j / 2)));
        note("Unsafe", () -> bytes);
        note("Unsafe refuses", () -> { unsafe.copyMemory(bytes, base, new Object[n], base, n % 2 == 0 ? 4 : -1); return null; });
    }

    static void exchanges() {
        long first = random.nextLong(), expected = random.nextBoolean() ? first : first ^ 1L << random.nextInt(64);
        exchange(new AtomicInteger((int) first), int.class, (int) expected, -1);
        exchange(new AtomicLong(first), long.class, expected, ~first);
        exchange(new AtomicReference<>("old"), Object.class, expected == first ? "old" : null, "new" + first);
    }

    static void exchange(Object atomic, Class<?> type, Object expected, Object replacement) {
        note("compareAndExchange", () -> all(atomic.getClass().getMethod("compareAndExchange", type, type).invoke(atomic, expected, replacement), atomic.toString()));
    }

    static class Plain {
        long number = random.nextLong();
        Object other = "x" + number;
        byte last = 7;

        Object twin() throws CloneNotSupportedException { return clone(); }

        @Override public String toString() { return getClass().getName() + number + other + last; }
    }

    static class Twin extends Plain implements Cloneable { int more = 1; }

    static class Finalizable extends Twin { @Override protected void finalize() {} }

    static void objects(Unsafe unsafe) {
        for (Plain p : new Plain[] {new Plain(), new Twin(), new Finalizable()}) note("clone an object", p::twin);
        for (Class<?> c : new Class<?>[] {Twin.class, Number.class, Runnable.class, Class.class, int[].class, Map.Entry.class, void.class}) {
            if (!c.isPrimitive()) note("allocateInstance", () -> unsafe.allocateInstance(c));
            note("Class", () -> all(c.getModifiers(), c.getComponentType(), c.getSuperclass(), c.isArray(), c.isInterface(), c.isInstance(null)));
            note("newInstance", () -> Array.newInstance(c, 2).getClass());
        }
    }

    /** An old array must keep the young objects that are copied into it. */
    static void barrier() {
        Object[] plain = new Object[3000];
        String[] checked = new String[3000];
        System.gc();
        for (int round = 0; round < 6; round++) {
            Object[] young = new Object[500];
            for (int i = 0; i < young.length; i++) young[i] = Integer.toString(random.nextInt());
            System.arraycopy(young, 0, plain, round * 500, 500);
            for (int i = 0; i < young.length; i++) young[i] = Integer.toString(random.nextInt());
            System.arraycopy(young, 0, checked, round * 500, 500);
            for (int i = 0; i < 4000; i++) young[i % 500] = new byte[1000];
        }
        note("barrier", () -> all(plain, checked));
    }

    /** Reading a mapped file that has been cut short faults. HotSpot may throw some instructions later. */
    static void truncated() throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer mapped = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 8192);
            file.setLength(0);
            for (int length : new int[] {7, 20, 50, 5000}) {
                try {
                    mapped.duplicate().get(new byte[length]);
                    Thread.sleep(1);
                    System.out.println("read " + length);
                } catch (InternalError e) {
                    System.out.println("faulted at " + length);
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long address = unsafe.allocateMemory(700);
        for (int i = 0; i < 1500 * ROUNDS; i++) {
            for (int k = 0; k < 4; k++) copies(i % 100 == 0 ? 20000 : 600);
            primitives(i % 100 == 0 ? 20000 : 400);
            unsafe(unsafe, address, 700);
            exchanges();
            if (i % 10 == 0) objects(unsafe);
        }
        barrier();
        if (!System.getProperty("java.version").matches("(1|11)\\..*")) truncated(); // Before JDK 14, java crashes.
        byte[] huge = new byte[5 << 20];
        Arrays.fill(huge, 1, huge.length, (byte) 3);
        System.arraycopy(huge, 0, huge, 2, huge.length - 2);
        note("too long for a routine", () -> all(Arrays.hashCode(huge), Arrays.equals(huge, huge.clone())));
        print();
    }
}
