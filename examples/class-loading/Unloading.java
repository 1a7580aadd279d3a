import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;

/** One instance keeps its class, the class's loader and all that loader's other classes. */
public class Unloading {
    public static class Used {}
    public static class Unused {}

    static Object instance;

    static WeakReference<Class<?>> loadBoth() throws Exception {
        URL[] here = {Unloading.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader loader = new URLClassLoader(here, null);
        instance = loader.loadClass("Unloading$Used").getConstructor().newInstance();
        return new WeakReference<>(loader.loadClass("Unloading$Unused"));
    }

    public static void main(String[] args) throws Exception {
        WeakReference<Class<?>> unused = loadBoth();
        System.gc();
        System.out.println("with the instance: " + unused.get());
        instance = null;
        System.gc();
        System.out.println("without it: " + unused.get());
    }
}

/* Prints:
with the instance: class Unloading$Unused
without it: null
*/
