import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

public class SystemNatives {
    interface Action { Object run() throws Throwable; }

    static void attempt(String what, Action action) {
        try {
            System.out.println(what + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    static void copy(Object from, int start, Object to, int at, int length) {
        attempt("arraycopy", () -> { System.arraycopy(from, start, to, at, length); return Arrays.deepToString(new Object[] {to}); });
    }

    static class Loader extends ClassLoader {
        Class<?> define(String name, byte[] bytes, int offset, int length) { return defineClass(name, bytes, offset, length); }
        Class<?> define(ByteBuffer buffer) { return defineClass(null, buffer, null); }
        Class<?> loaded(String name) { return findLoadedClass(name); }
    }

    static class Plain { Object copy() throws Exception { return clone(); } }

    static class Weak extends WeakReference<Object> implements Cloneable {
        Weak() { super(""); }
        Object copy() throws Exception { return clone(); }
    }

    static native void absent(int[] values);

    public static void main(String[] args) throws Exception {
        int[] ints = {1, 2, 3, 4};
        copy(ints, 0, ints, 1, 3);
        copy(ints, 4, ints, 4, 0);
        copy(ints, -1, ints, 0, 1);
        copy(ints, 0, ints, -1, 1);
        copy(ints, 0, ints, 0, -1);
        copy(ints, 1, ints, 0, Integer.MAX_VALUE);
        copy(ints, 0, new int[2], 0, 3);
        copy(ints, 0, new long[4], 0, 0);
        copy(ints, 0, new Object[4], 0, 1);
        copy(new String[1], 0, ints, 0, 1);
        copy("text", 0, ints, 0, 0);
        copy(ints, 0, "text", 0, 0);
        copy(new Integer[] {1}, 0, new String[1], 0, 1);
        copy(new int[][] {{1}}, 0, new String[1], 0, 1);
        copy(new String[2], 1, new String[2], 0, 2);
        String[] partly = new String[3];
        copy(new Object[] {"a", 1, "c"}, 0, partly, 0, 3);
        System.out.println(Arrays.toString(partly));

        attempt("clone", () -> new Plain().copy());
        attempt("clone of a reference", () -> new Weak().copy().getClass());
        System.out.println(System.identityHashCode(null) + " " + (new String("é\ud800").intern() == "é\ud800"));
        System.out.println(Float.floatToRawIntBits(Float.intBitsToFloat(0xffc00001)) + " " + Double.doubleToRawLongBits(-0.0));

        byte[] bytes = Files.readAllBytes(Paths.get(Plain.class.getResource("SystemNatives$Plain.class").toURI()));
        Loader loader = new Loader();
        attempt("past the end", () -> { try { return loader.define(null, bytes, 1, bytes.length); } catch (IndexOutOfBoundsException e) { return e.getClass(); } });
        attempt("not loaded", () -> loader.loaded("SystemNatives$Plain"));
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length + 3);
        direct.put(new byte[3]).put(bytes).position(3);
        attempt("direct buffer", () -> loader.define(direct));
        attempt("loaded", () -> loader.loaded("SystemNatives$Plain").getClassLoader() == loader);
        attempt("boot package", () -> Object.class.getPackage().getName() + " " + Package.getPackage("no.such"));

        attempt("library name", () -> System.mapLibraryName("x"));
        attempt("relative library", () -> { System.load("libx.so"); return null; });
        attempt("absent library", () -> { System.load("/absent/libx.so"); return null; });
        attempt("no native code", () -> { absent(null); return null; });
        Runtime runtime = Runtime.getRuntime();
        System.out.println(runtime.freeMemory() <= runtime.totalMemory() && runtime.totalMemory() <= runtime.maxMemory());
        for (String name : "java.version java.class.version java.specification.version java.vm.specification.version os.name os.arch os.version user.name user.home file.encoding sun.jnu.encoding user.language java.io.tmpdir".split(" ")) {
            System.out.println(name + "=" + System.getProperty(name));
        }
    }
}
