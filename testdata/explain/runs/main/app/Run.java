package app;

import java.beans.Introspector;
import java.io.File;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.DriverManager;
import java.util.Properties;
import java.util.ResourceBundle;
import java.util.ServiceLoader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Does what its first argument says, and ends with status 0 if that works. */
public class Run {
    public static void main(String[] args) throws Exception {
        String name = args.length > 1 ? args[1] : "";
        switch (args[0]) {
            case "find": find(name); break;
            case "foreign": findThrough(name); break;
            case "first": System.out.println((packed.PackedCodec) (Object) ServiceLoader.load(api.Codec.class).iterator().next()); break;
            case "bind": System.out.println((packed.PackedCodec) (Object) api.Binder.bind()); break;
            case "parse": System.exit(api.Parser.format().equals("default") ? 0 : 1); break;
            case "connect": DriverManager.getConnection(name); break;
            case "class": configure(Run.class.getResourceAsStream(name)); break;
            case "loader": configure(Run.class.getClassLoader().getResourceAsStream(name)); break;
            case "bundle": ResourceBundle.getBundle(name); break;
            case "count": new javax.tally.Counter(); break;
            case "reflect": Class.forName(name).getDeclaredFields(); break;
            case "host": Host.create(name); break;
            case "pool": onForeignThread(name); break;
            case "pry": String.class.getDeclaredField("value").setAccessible(true); break;
            case "probe": probe(); break;
            case "log": log(); break;
            case "rethrow": rethrow(name); break;
            case "forget": forget(name); break;
            case "deadlock": start(new Thread(() -> new Left(), "one"), new Thread(() -> new Right(), "two")); break;
            case "stall": start(new Thread(() -> new Joiner(), "one")); break;
            default: throw new IllegalArgumentException(args[0]);
        }
    }

    static void find(String format) {
        for (api.Codec codec : ServiceLoader.load(api.Codec.class)) {
            if (codec.format().equals(format)) {
                return;
            }
        }
        throw new IllegalStateException("no codec");
    }

    static void findThrough(String jar) throws Exception {
        Thread.currentThread().setContextClassLoader(new URLClassLoader(new URL[] {new File(jar).toURI().toURL()}, null));
        find("packed");
    }

    static void configure(InputStream in) throws Exception {
        Properties settings = new Properties();
        settings.load(in);
        settings.getProperty("target").length();
    }

    static void onForeignThread(String name) throws Exception {
        FutureTask<Object> task = new FutureTask<>(() -> Thread.currentThread().getContextClassLoader().loadClass(name));
        Thread thread = new Thread(task, "pooled");
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
        thread.start();
        task.get();
    }

    static boolean isPresent(String name) {
        try {
            return Class.forName(name) != null;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    static void probe() throws Exception {
        ResourceBundle.getBundle("settings");
        Introspector.getBeanInfo(Run.class);
        isPresent("optional.Library");
    }

    static void log() throws Exception {
        probe();
        for (int i = 0; i < 3; i++) {
            try {
                new javax.tally.Counter();
            } catch (NoClassDefFoundError e) {
                Logger.getGlobal().log(Level.SEVERE, "cannot count", e);
            }
        }
        System.in.read();
    }

    static void rethrow(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException e) {
            System.out.println(new IllegalStateException("no task", e).getMessage());
            System.exit(1);
        }
    }

    static void forget(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("cannot load '" + name + "'");
        }
    }

    static final CountDownLatch BOTH = new CountDownLatch(2);

    static void meet() {
        BOTH.countDown();
        try {
            BOTH.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static class Left {
        static { meet(); new Right(); }
    }

    static class Right {
        static { meet(); new Left(); }
    }

    static class Joiner {
        static {
            Thread helper = new Thread(() -> {}, "helper"); // The lambda is a method of Joiner.
            helper.start();
            try {
                helper.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static void start(Thread... threads) throws Exception {
        for (Thread thread : threads) {
            thread.setDaemon(true);
            thread.start();
        }
        System.in.read();
    }
}
