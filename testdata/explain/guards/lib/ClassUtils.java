package lib;

/** A presence test that, like those of frameworks, is two calls away from Class.forName. */
public class ClassUtils {
    public static boolean isPresent(String name, ClassLoader loader) {
        try {
            forName(name, loader);
            return true;
        } catch (Throwable t) {
            return false;
        }
    }

    static Class<?> forName(String name, ClassLoader loader) throws ClassNotFoundException {
        return name.equals("int") ? int.class : Class.forName(name, false, loader == null ? ClassUtils.class.getClassLoader() : loader);
    }
}
