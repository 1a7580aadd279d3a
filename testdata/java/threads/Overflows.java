import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.Callable;

/** Every way to recurse ends in a StackOverflowError, and leaves the VM and its locks in order. */
public class Overflows {
    static final Object LOCK = new Object();
    static MethodHandle handle;

    static Object locked() { synchronized (LOCK) { return locked(); } }

    static synchronized Object lockedMethod() { return lockedMethod(); }

    public static Object reflective() throws Exception {
        try {
            return Overflows.class.getMethod("reflective").invoke(null);
        } catch (InvocationTargetException e) {
            throw (Error) e.getCause();
        }
    }

    static Object throughHandle() throws Throwable { return handle.invoke(); }

    @SuppressWarnings("removal")
    static Object privileged() { return AccessController.doPrivileged((PrivilegedAction<Object>) Overflows::privileged); }

    static class Endless extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return Class.forName(name, false, this);
        }
    }

    static class Initializer { static Object value = locked(); }

    static int depth;

    static void descend() { depth++; descend(); }

    static int depthWith(long stackSize) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> { try { descend(); } catch (StackOverflowError e) { } }, "deep", stackSize);
        thread.start();
        thread.join();
        return depth;
    }

    static void attempt(String label, Callable<?> action) {
        try {
            action.call();
        } catch (Throwable t) {
            System.out.println(label + ": " + t.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        handle = MethodHandles.lookup().findStatic(Overflows.class, "throughHandle", MethodType.methodType(Object.class));
        attempt("block", Overflows::locked);
        attempt("method", Overflows::lockedMethod);
        attempt("reflection", Overflows::reflective);
        attempt("handle", () -> { try { return throughHandle(); } catch (Throwable t) { throw (Error) t; } });
        attempt("privileged", Overflows::privileged);
        attempt("loader", () -> Class.forName("Absent", false, new Endless()));
        attempt("initializer", () -> Initializer.value);
        attempt("initializer again", () -> Initializer.value);
        System.out.println("locks held: " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(Overflows.class));
        System.out.println("a larger stack goes deeper: " + (depthWith(16 << 20) > 4 * depthWith(256 << 10)));
    }
}
