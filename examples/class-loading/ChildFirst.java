import java.net.URL;
import java.net.URLClassLoader;

/** A loader that searches before its parent gets classes of its own, though their names are the same. */
public class ChildFirst extends URLClassLoader {
    public static class Token {}

    public static class Host {
        public static void take(Token token) {}
    }

    public static class Plugin implements Runnable {
        public void run() { Host.take(new Token()); }
    }

    ChildFirst() { super(new URL[] {ChildFirst.class.getProtectionDomain().getCodeSource().getLocation()}); }

    @Override protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.endsWith("Plugin") && !name.endsWith("Token")) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = new ChildFirst();
        Object token = loader.loadClass("ChildFirst$Token").getConstructor().newInstance();
        System.out.println("same name: " + token.getClass().getName().equals(Token.class.getName()));
        System.out.println("same class: " + (token instanceof Token));
        try {
            ((Runnable) loader.loadClass("ChildFirst$Plugin").getConstructor().newInstance()).run();
        } catch (LinkageError e) {
            System.out.println("passing one for the other: " + e.getMessage().split(":")[0]);
        }
    }
}

/* Prints:
same name: true
same class: false
passing one for the other: loader constraint violation
*/
