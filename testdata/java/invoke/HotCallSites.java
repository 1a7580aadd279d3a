import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;

// Hot code sees each new target of a call site, and keeps no old one alive.
public class HotCallSites {
    static final int TURNS = 200_000;
    static final MethodType TYPE = MethodType.methodType(int.class);
    static final CallSite MUTABLE = new MutableCallSite(TYPE), OFTEN = new MutableCallSite(TYPE), VOLATILE = new VolatileCallSite(TYPE);
    static final MethodHandle CALL_MUTABLE = MUTABLE.dynamicInvoker(), CALL_OFTEN = OFTEN.dynamicInvoker(), CALL_VOLATILE = VOLATILE.dynamicInvoker();
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle GUARDED = SWITCH.guardWithTest(constant(1), constant(1000));

    static MethodHandle constant(int n) {
        return MethodHandles.constant(int.class, n);
    }

    static long changedInTheLoop() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 3 * TURNS; i++) {
            if (i % TURNS == 0) {
                MUTABLE.setTarget(constant(i / TURNS + 1));
            }
            sum += (int) CALL_MUTABLE.invokeExact();
        }
        return sum;
    }

    static long changedOften() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 10 * TURNS; i++) {
            if (i % 20_000 == 0) {
                OFTEN.setTarget(constant(i));
            }
            sum += (int) CALL_OFTEN.invokeExact();
        }
        return sum;
    }

    static long switchedOff() throws Throwable {
        long sum = 0;
        for (int i = 0; i < TURNS; i++) {
            if (i == TURNS - 10) {
                SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH});
            }
            sum += (int) GUARDED.invokeExact();
        }
        return sum;
    }

    static int changedByAnotherThread() throws Throwable {
        VOLATILE.setTarget(constant(0));
        CountDownLatch hot = new CountDownLatch(1);
        new Thread(() -> {
            try {
                hot.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            VOLATILE.setTarget(constant(5));
        }).start();
        int seen;
        for (long i = 0; (seen = (int) CALL_VOLATILE.invokeExact()) == 0; i++) {
            if (i == TURNS) {
                hot.countDown();
            }
        }
        return seen;
    }

    public static class Plugin {
        static final MethodHandle OWN;

        static {
            try {
                OWN = MethodHandles.lookup().findStatic(Plugin.class, "seven", MethodType.methodType(int.class));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        static int seven() {
            return 7;
        }

        public static int value() throws Throwable {
            return (int) OWN.invokeExact();
        }
    }

    static class Definer extends ClassLoader {
        Class<?> copyOf(String name) throws Exception {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            try (InputStream in = getResourceAsStream(name + ".class")) {
                for (int b; (b = in.read()) >= 0; ) {
                    file.write(b);
                }
            }
            return defineClass(null, file.toByteArray(), 0, file.size());
        }
    }

    static WeakReference<Object> usePlugin() throws Throwable {
        Definer loader = new Definer();
        MUTABLE.setTarget(MethodHandles.lookup().findStatic(loader.copyOf("HotCallSites$Plugin"), "value", TYPE));
        long sum = 0;
        for (int i = 0; i < TURNS; i++) {
            sum += (int) CALL_MUTABLE.invokeExact();
        }
        System.out.println(sum);
        MUTABLE.setTarget(constant(0));
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(changedInTheLoop());
        System.out.println(changedOften());
        System.out.println(switchedOff());
        System.out.println(changedByAnotherThread());
        WeakReference<Object> loader = usePlugin();
        for (int i = 0; i < 10 && loader.get() != null; i++) {
            System.gc();
        }
        System.out.println("unloaded: " + (loader.get() == null));
    }
}
