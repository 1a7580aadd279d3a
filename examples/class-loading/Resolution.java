import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.Consumer;

/** A missing class does no harm until an instruction needs it, and then the failure is for good. */
public class Resolution {
    public static class Optional {}

    public static class Plugin implements Consumer<Boolean> {
        public void accept(Boolean needed) {
            try {
                System.out.println(needed ? new Optional() : "ran without it");
            } catch (NoClassDefFoundError e) {
                System.out.println(e);
            }
        }
    }

    static boolean installed;

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        URL[] here = {Resolution.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader loader = new URLClassLoader(here, null) {
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.endsWith("Optional") && !installed) throw new ClassNotFoundException(name);
                return super.findClass(name);
            }
        };
        Consumer<Boolean> plugin = (Consumer<Boolean>) loader.loadClass("Resolution$Plugin").getConstructor().newInstance();
        plugin.accept(false);
        plugin.accept(true);
        installed = true;
        System.out.println("now the loader has " + loader.loadClass("Resolution$Optional"));
        plugin.accept(true);
    }
}

/* Prints:
ran without it
java.lang.NoClassDefFoundError: Resolution$Optional
now the loader has class Resolution$Optional
java.lang.NoClassDefFoundError: Resolution$Optional
*/
