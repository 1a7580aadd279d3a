import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.MissingResourceException;
import java.util.ResourceBundle;
import javax.xml.parsers.SAXParserFactory;

/** Does what makes a servlet container's run hard to read, and then runs the shop as a web application. */
public class Container {
    static class Settings {
        static final int PORT = Integer.parseInt("none");
    }

    static ClassLoader undeployed;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 250; i++) {
            try {
                ResourceBundle.getBundle("messages.Bundle" + i, java.util.Locale.ROOT);
            } catch (MissingResourceException expected) {
                continue;
            }
        }
        for (String name : "length hashCode isEmpty trim toString toUpperCase".split(" ")) {
            Method method = String.class.getMethod(name);
            for (int i = 0; i < 20; i++) method.invoke(""); // Up to JDK 17, the 16th call makes a loader.
        }
        try {
            new URLClassLoader(new URL[] {new File("empty/").toURI().toURL()}).loadClass("optional.Plugin");
        } catch (ClassNotFoundException expected) {
            System.out.println("no plugin");
        }
        try {
            System.out.println(Settings.PORT);
        } catch (ExceptionInInitializerError swallowed) {
            System.out.println("no port");
        }

        String[] places = {"classes/", "lib/lib-1.jar", "lib/lib-2.jar"};
        URL[] urls = new URL[places.length];
        for (int i = 0; i < urls.length; i++) urls[i] = new File("shop/WEB-INF/" + places[i]).toURI().toURL();
        try (URLClassLoader loader = new URLClassLoader(urls)) {
            undeployed = loader;
            loader.loadClass("shop.Main").getMethod("main", String[].class).invoke(null, (Object) args);
        } catch (InvocationTargetException e) {
            e.getCause().printStackTrace();
        }

        System.setProperty("javax.xml.parsers.SAXParserFactory", "com.sun.vendor.Parsers");
        SAXParserFactory.newInstance();
    }
}
