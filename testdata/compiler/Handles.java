import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.net.URL;
import java.net.URLClassLoader;

// A class of a custom loader calls through a constant handle and a mutable call site.
public class Handles {
    public static class Plugin {
        static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class, int.class));
        static final MethodHandle CURRENT = SITE.dynamicInvoker(), TWICE = find("twice");

        static int twice(int n) { return 2 * n; }

        static int next(int n) { return n + 1; }

        static MethodHandle find(String name) {
            try {
                return MethodHandles.lookup().findStatic(Plugin.class, name, SITE.type());
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        static int hot(int n) throws Throwable {
            return (int) CURRENT.invokeExact((int) TWICE.invokeExact(n));
        }

        public static void run(String name) throws Throwable {
            SITE.setTarget(find(name));
            int sum = 0;
            for (int i = 0; i < 1_000_000; i++) {
                sum += hot(1);
            }
            System.out.println("sum " + sum);
        }
    }

    public static void main(String[] args) throws Exception {
        URL[] here = {Handles.class.getProtectionDomain().getCodeSource().getLocation()};
        Class<?> plugin = new URLClassLoader(here, null).loadClass("Handles$Plugin");
        plugin.getMethod("run", String.class).invoke(null, "next");
        System.out.println("retargeted");
        plugin.getMethod("run", String.class).invoke(null, "twice");
    }
}
