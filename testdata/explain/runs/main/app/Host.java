package app;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.DriverManager;
import java.util.Arrays;

/** Runs app.Run as a container would: in a loader of its own, over the path in the first argument. */
public class Host {
    public static void main(String[] args) throws Exception {
        DriverManager.getDrivers();
        String[] entries = args[0].split(":");
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(entries[i]).toURI().toURL();
        }
        ClassLoader loader = new URLClassLoader(urls);
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass("app.Run").getMethod("main", String[].class).invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    }

    public static void create(String name) throws Exception {
        Class.forName(name);
    }
}
