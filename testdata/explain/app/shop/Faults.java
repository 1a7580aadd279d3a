package shop;

import java.net.URL;
import java.net.URLClassLoader;
import lib.*;

/** Runs the nested class that its argument names. The first few fail with lib-1, and the rest always. */
public class Faults {
    public static void main(String[] args) throws Exception {
        Class.forName("shop.Faults$" + args[0]).getMethod("run", String.class).invoke(null, args[args.length - 1]);
    }

    public static class Field {
        public static Object run(String arg) {
            return Prices.currency;
        }
    }

    public static class Reference {
        public static java.util.function.IntBinaryOperator run(String arg) {
            return Prices::total;
        }
    }

    public static class Access {
        public static int run(String arg) {
            return Prices.discount();
        }
    }

    public static class Missing {
        public static Object run(String arg) {
            return new Receipt();
        }
    }

    public static class Supertype extends Basket {}

    public static class Unimplemented implements Till {
        public static void run(String arg) {
            Till till = new Unimplemented();
            till.open();
        }
    }

    public static class Verify {
        public static Item run(String arg) {
            return new Book();
        }
    }

    public static class ByName {
        public static void run(String name) throws Exception {
            Class.forName(name);
        }
    }

    public static class Caught {
        public static void run(String name) {
            try {
                Class.forName(name);
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("unrelated");
            }
        }
    }

    public static class OnThread {
        public static void run(String arg) throws Exception {
            Thread worker = new Thread(() -> new Receipt(), "worker");
            worker.start();
            worker.join();
        }
    }

    static class Driver {
        static {
            try {
                Class.forName("db.Absent");
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("no driver", e);
            }
        }
    }

    public static class InitFailed {
        public static void run(String arg) throws Exception {
            try {
                new Driver();
            } catch (ExceptionInInitializerError swallowed) {
                new Driver();
            }
        }
    }

    public static class Token {}

    public static class Host {
        public static Token issue() {
            return new Token();
        }
    }

    public static class Guest implements Runnable {
        public void run() {
            new Token();
            Host.issue();
        }
    }

    /** Takes Token and Guest from the folder named plugin, without asking its parent. */
    static class PluginLoader extends URLClassLoader {
        PluginLoader() throws Exception {
            super(new URL[] {new java.io.File("plugin/").toURI().toURL()});
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            return name.endsWith("Token") || name.endsWith("Guest") ? findClass(name) : super.loadClass(name);
        }
    }

    public static class Cast {
        public static Token run(String arg) throws Exception {
            return (Token) new PluginLoader().loadClass("shop.Faults$Token").getConstructor().newInstance();
        }
    }

    public static class Constraint {
        public static void run(String arg) throws Exception {
            Host.issue();
            ((Runnable) new PluginLoader().loadClass("shop.Faults$Guest").getConstructor().newInstance()).run();
        }
    }
}
