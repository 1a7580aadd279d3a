import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** Loaders that break their contract, and what the VM makes of each (JVMS §5.3.2). */
public class Misbehaving {
    public static class Needed {}
    public static class Child extends Needed {}
    public static class User implements Runnable { public void run() { new Needed(); } }

    static final String NEEDED = "Misbehaving$Needed", CHILD = "Misbehaving$Child", USER = "Misbehaving$User";

    static byte[] file(String name) {
        try (DataInputStream in = new DataInputStream(ClassLoader.getSystemResourceAsStream(name + ".class"))) {
            byte[] file = new byte[in.available()];
            in.readFully(file);
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    interface Answer { Class<?> give(Loader loader) throws Throwable; }

    @SuppressWarnings("unchecked")
    static <T extends Throwable> Error sneak(Throwable t) throws T { throw (T) t; }

    static class Loader extends ClassLoader {
        static { registerAsParallelCapable(); }
        Answer answer;
        int asked;

        Class<?> define(String name) { return define(name, file(name)); }
        Class<?> define(String name, byte[] file) { return defineClass(name, file, 0, file.length); }
        Class<?> define(byte[] file, int from, int length) { return defineClass(null, file, from, length); }
        Class<?> define(ByteBuffer file) { return defineClass(null, file, null); }
        Class<?> loaded(String name) { return findLoadedClass(name); }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.equals(NEEDED)) return super.loadClass(name);
            asked++;
            try {
                return answer.give(this);
            } catch (Throwable t) {
                throw Misbehaving.<Error>sneak(t);
            }
        }
    }

    static class Serial extends Loader {}

    static void show(String label, Callable<?> action) {
        StringBuilder line = new StringBuilder("  " + label + ":");
        try {
            line.append(" " + action.call());
        } catch (Throwable t) {
            for (; t != null; t = t.getCause()) line.append(" " + t);
        }
        System.out.println(line.toString().replaceAll("@\\p{XDigit}+", ""));
    }

    static void attempt(String title, Answer answer) throws Exception {
        for (Loader loader : new Loader[] {new Loader(), new Serial()}) {
            System.out.println(title + ", " + loader.getClass().getSimpleName());
            loader.answer = answer;
            Runnable user = (Runnable) loader.define(USER).getConstructor().newInstance();
            for (int i = 0; i < 2; i++) show("new", () -> { user.run(); return "made"; });
            show("forName", () -> Class.forName(NEEDED, false, loader));
            show("array", () -> Class.forName("[[L" + NEEDED + ";", false, loader));
            show("subclass", () -> loader.define(CHILD));
            System.out.println("  asked " + loader.asked + " times, and has " + loader.loaded(NEEDED));
        }
    }

    public static void main(String[] args) throws Exception {
        attempt("null", loader -> null);
        attempt("another class", loader -> String.class);
        attempt("a primitive type", loader -> int.class);
        attempt("an array", loader -> Needed[].class);
        attempt("a checked exception", loader -> { throw new IOException("checked"); });
        attempt("an unchecked exception", loader -> { throw new IllegalStateException("unchecked"); });
        attempt("ClassNotFoundException with a cause", loader -> { throw new ClassNotFoundException("absent", new Error("why")); });
        attempt("a linkage error", loader -> { throw new VerifyError("made up"); });
        attempt("a linkage error without a message", loader -> { throw new LinkageError(); });
        attempt("a linkage error with a cause", loader -> { throw new LinkageError("outer", new IOException("inner", new Error())); });
        attempt("an error of the VM's", loader -> { throw new OutOfMemoryError("made up"); });
        attempt("defines, then throws", loader -> { loader.define(NEEDED); throw new ClassNotFoundException("late"); });
        attempt("defines, then gives null", loader -> { loader.define(NEEDED); return null; });
        attempt("defines, then gives another's", loader -> { loader.define(NEEDED); return Needed.class; });
        attempt("defines twice", loader -> { loader.define(NEEDED); return loader.define(NEEDED); });
        attempt("a new class each time", loader -> new Loader().define(NEEDED));
        attempt("asks the VM once more", loader -> loader.asked % 2 == 1 ? Class.forName(NEEDED, false, loader) : loader.define(NEEDED));
        attempt("needs the subclass", loader -> loader.asked < 9 ? loader.define(CHILD) : null);
        attempt("fails only at first", loader -> loader.asked == 1 ? null : loader.define(NEEDED));

        byte[] file = file(NEEDED), padded = new byte[file.length + 5];
        System.arraycopy(file, 0, padded, 2, file.length);
        ByteBuffer direct = ByteBuffer.allocateDirect(padded.length).put(padded);
        ((java.nio.Buffer) direct).position(2).limit(2 + file.length);
        show("part of an array", () -> new Loader().define(padded, 2, file.length));
        show("direct buffer", () -> new Loader().define(direct) + " " + direct.position());
        show("read-only buffer", () -> new Loader().define(ByteBuffer.wrap(file).asReadOnlyBuffer()));
        show("no bytes", () -> new Loader().define(file, 0, 0));
        show("no array", () -> new Loader().define(null, 0, 0));
        show("negative length", () -> new Loader().define(file, 0, -1));
        show("negative offset", () -> new Loader().define(file, -1, 4));
        show("past the end", () -> new Loader().define(file, 1, file.length));
        show("an empty name", () -> new Loader().define("", file));
        show("a name with a slash", () -> new Loader().define("a/B", file));
        show("an array's name", () -> new Loader().define("[I", file));
        show("a long name", () -> { try { return new Loader().define(String.join("", Collections.nCopies(70000, "x")), file); } catch (LinkageError e) { return e.getClass(); } });
        show("java.lang without a name", () -> new Loader().define(null, file("java/lang/Runnable")));
        show("Object without a name", () -> new Loader().define(null, file("java/lang/Object")));
        show("changed after definition", () -> {
            byte[] copy = file.clone();
            Class<?> c = new Loader().define(NEEDED, copy);
            Arrays.fill(copy, (byte) 0);
            return c.getConstructor().newInstance().getClass();
        });
    }
}
