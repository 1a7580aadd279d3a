import java.io.*;
import java.lang.reflect.Field;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** An object is finalizable once the constructor of Object has returned, and not before (JLS 12.6.1). */
public class FinalizeConstructed {
    static final Map<String, AtomicInteger> finalized = new ConcurrentHashMap<>();

    static class Base implements Serializable, Cloneable {
        Base(boolean early, boolean late) { this(check(early), late); }
        Base(Void checked, boolean late) { check(late); }

        static Void check(boolean fails) {
            if (fails) throw new IllegalStateException();
            return null;
        }

        Object twin() throws Exception { return clone(); }
    }

    static class Counted extends Base {
        Counted(boolean early, boolean late) { super(early, late); }

        @Override protected void finalize() {
            finalized.computeIfAbsent(getClass().getSimpleName(), name -> new AtomicInteger()).incrementAndGet();
        }
    }

    static class Early extends Counted { Early() { super(true, false); } }
    static class Late extends Counted { Late() { super(false, true); } }
    static class Hot extends Counted { Hot() { super(false, false); } }
    static class Cloned extends Counted { Cloned() { super(false, false); } }
    static class Read extends Counted { Read() { super(false, false); } }
    static class Bare extends Counted { Bare() { super(false, false); } }

    static void make() throws Exception {
        for (int i = 0; i < 200_000; i++) new Base(false, false); // Compiled before any subclass is loaded.
        for (int i = 0; i < 20_000; i++) new Hot();
        try { new Early(); } catch (IllegalStateException e) { System.out.println("refused early"); }
        try { new Late(); } catch (IllegalStateException e) { System.out.println("refused late"); }
        new Cloned().twin();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(new Read()); }
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        field.getType().getMethod("allocateInstance", Class.class).invoke(field.get(null), Bare.class);
    }

    static int total() { return finalized.values().stream().mapToInt(AtomicInteger::get).sum(); }

    public static void main(String[] args) throws Exception {
        make();
        for (int round = 0; round < 3 || round < 500 && total() < 20_005; round++) {
            System.gc();
            System.runFinalization();
        }
        System.out.println(new TreeMap<>(finalized));
    }
}
