// javac: -XDignore.symbol.file
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.Callable;
import sun.misc.Unsafe;

/** Unsafe on fields, arrays and native memory. */
public class Access {
    static Unsafe u;
    static Object shared = "static";
    boolean z; byte b; char c; short s; int i; long j; float f; double d; Object o;

    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
        int value = 5;
    }

    static long at(String name) throws Exception { return u.objectFieldOffset(Access.class.getDeclaredField(name)); }

    static void show(String what, Callable<Object> action) {
        try {
            System.out.println(what + " = " + action.call());
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        u = (Unsafe) theUnsafe.get(null);
        fields();
        memory();
        classes();
        u.unpark(Thread.currentThread());
        u.park(false, 0);
        u.park(false, 1);
        u.park(true, 0);
        u.park(true, System.currentTimeMillis() + 2);
        u.unpark(new Thread());
        show("load averages", () -> u.getLoadAverage(new double[3], 2));
        show("throws", () -> { u.throwException(new java.io.IOException("unchecked")); return null; });
    }

    static void fields() throws Exception {
        Access a = new Access();
        u.putBooleanVolatile(a, at("z"), true);
        u.putByteVolatile(a, at("b"), (byte) -2);
        u.putCharVolatile(a, at("c"), '\ufffe');
        u.putShortVolatile(a, at("s"), (short) -3);
        u.putOrderedInt(a, at("i"), -4);
        u.putOrderedLong(a, at("j"), -5L << 33);
        u.putFloatVolatile(a, at("f"), -6.5f);
        u.putDouble(a, at("d"), -7.5);
        u.putOrderedObject(a, at("o"), "text");
        System.out.println(a.z + " " + a.b + " " + (int) a.c + " " + a.s + " " + a.i + " " + a.j + " " + a.f + " " + a.d + " " + a.o);
        System.out.println(u.getBoolean(a, at("z")) + " " + u.getByteVolatile(a, at("b")) + " " + (int) u.getCharVolatile(a, at("c")) + " "
            + u.getShortVolatile(a, at("s")) + " " + u.getShort(a, at("s")) + " " + u.getFloat(a, at("f")) + " " + u.getDoubleVolatile(a, at("d")));
        System.out.println(u.compareAndSwapInt(a, at("i"), 4, 0) + " " + u.compareAndSwapInt(a, at("i"), -4, 1) + " " + u.getAndAddInt(a, at("i"), 2)
            + " " + u.compareAndSwapLong(a, at("j"), 0, 1) + " " + u.getAndSetLong(a, at("j"), 8) + " " + u.getAndSetObject(a, at("o"), null) + " " + a.o);
        Field field = Access.class.getDeclaredField("shared");
        System.out.println(u.compareAndSwapObject(u.staticFieldBase(field), u.staticFieldOffset(field), "static", "swapped") + " " + shared);
        show("a static field's object offset", () -> u.objectFieldOffset(field));
        show("an instance field's static offset", () -> u.staticFieldOffset(Access.class.getDeclaredField("i")));

        // Only the barrier keeps a young object alive in an old one.
        System.gc();
        u.putObjectVolatile(a, at("o"), new int[] {42});
        for (int n = 0; n < 200_000; n++) shared = new int[100];
        System.out.println(((int[]) a.o)[0]);
    }

    static void memory() {
        byte[] bytes = new byte[12];
        long base = u.arrayBaseOffset(byte[].class), address = u.allocateMemory(16);
        for (int n = 0; n < 8; n++) u.putByteVolatile(bytes, base + n, (byte) (0x7c + n));
        u.putShortVolatile(bytes, base + 2, (short) -2);
        u.copyMemory(bytes, base, bytes, base + 3, 8);
        System.out.println(Arrays.toString(bytes) + " " + Long.toHexString(u.getLong(bytes, base + 1)) + " " + u.getBoolean(bytes, base));
        u.setMemory(address, 13, (byte) 7);
        u.putChar(address + 1, '\u8001');
        address = u.reallocateMemory(address, 1 << 20);
        u.copyMemory(null, address, bytes, base, 12);
        u.putAddress(address + 1000, -9);
        System.out.println(Arrays.toString(bytes) + " " + u.getShort(address + 1) + " " + u.getInt(null, address) + " " + u.getLong(address + 1000));
        System.out.println(u.reallocateMemory(address, 0) + " " + u.allocateMemory(0) + " " + u.addressSize() + " " + u.pageSize());
        for (Class<?> c : new Class<?>[] {boolean[].class, char[].class, float[].class, long[].class, String[].class}) {
            System.out.println(c + " " + u.arrayBaseOffset(c) + " " + u.arrayIndexScale(c));
        }
        show("no array", () -> u.arrayIndexScale(String.class));
        show("negative", () -> u.allocateMemory(-1));
        show("too much", () -> u.allocateMemory(1L << 60));
        show("copy over references", () -> { u.copyMemory(bytes, base, new Object[4], base, 4); return null; });
    }

    static void classes() {
        show("without a constructor", () -> ((Lazy) u.allocateInstance(Lazy.class)).value);
        for (Class<?> c : new Class<?>[] {Runnable.class, Number.class, int[].class, Class.class}) {
            show("an instance of " + c, () -> u.allocateInstance(c));
        }
    }
}
