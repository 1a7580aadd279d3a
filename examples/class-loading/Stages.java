import java.net.URL;
import java.net.URLClassLoader;

/** Loading, linking, initialisation and resolution come one by one, each as late as it can. */
public class Stages {
    public static class Shape {}
    public static class Circle extends Shape {}
    public static class Base {}
    public static class Helper {}

    public static class Plugin extends Base {
        static { System.out.println("  Plugin's initialiser runs"); }

        // To check this method, the verifier must know that a Circle is a Shape.
        static Shape make() { return new Circle(); }

        public static void run() { new Helper(); }
    }

    public static void main(String[] args) throws Exception {
        URL[] here = {Stages.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader loader = new URLClassLoader(here, null) {
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                System.out.println("  the loader is asked for " + name);
                return super.findClass(name);
            }
        };
        System.out.println("load");
        Class<?> plugin = loader.loadClass("Stages$Plugin");
        System.out.println("link");
        plugin.getDeclaredFields();
        System.out.println("initialise");
        Class.forName("Stages$Plugin", true, loader);
        System.out.println("resolve");
        plugin.getMethod("run").invoke(null);
    }
}

/* Prints:
load
  the loader is asked for Stages$Plugin
  the loader is asked for Stages$Base
link
  the loader is asked for Stages$Shape
  the loader is asked for Stages$Circle
initialise
  Plugin's initialiser runs
resolve
  the loader is asked for Stages$Helper
*/
