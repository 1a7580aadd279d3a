import java.net.*;
import java.rmi.server.RMISocketFactory;
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;

/** Holds known objects, a lock and a closed loader. Then it runs out of memory, or waits for its input to end. */
public class Shop {
    static class Entry { long serial = 9_000_000_000L; }

    static class Order extends Entry {
        short count = -2;
        double weight = 1.5;
        int[] amounts = {3, -4};
    }

    static class Unused {}

    static final Order[] orders = new Order[100_000]; // Larger than a segment of a heap dump.
    static final ReentrantLock lock = new ReentrantLock();
    static Object plugin;
    static Object hoard;

    static void stock() {
        for (int i = 0; i < 1000; i++) orders[orders.length - 1 - i % 7] = new Order();
    }

    static Object unused() { return new Unused(); }

    static void overflow() {
        try {
            for (;;) hoard = new Object[] {hoard};
        } catch (OutOfMemoryError e) {
            hoard = null;
        }
    }

    /** The JMX agent would otherwise bind every address. */
    static class Loopback extends RMISocketFactory {
        @Override public Socket createSocket(String host, int port) throws java.io.IOException { return new Socket(host, port); }

        @Override public ServerSocket createServerSocket(int port) throws java.io.IOException {
            return new ServerSocket(port, 10, InetAddress.getByName("127.0.0.1"));
        }
    }

    public static void main(String[] args) throws Exception {
        stock();
        if (args[0].equals("overflow")) {
            overflow();
            overflow();
            return;
        }
        RMISocketFactory.setSocketFactory(new Loopback());
        System.setProperty("com.sun.management.jmxremote", "true");
        System.setProperty("com.sun.management.jmxremote.local.only", "false");
        try (URLClassLoader loader = new URLClassLoader(new URL[] {new java.io.File(".").toURI().toURL()}, null)) {
            plugin = loader.loadClass("Greeter");
        }
        lock.lock();
        System.out.println("ready");
        System.in.read();
        System.out.println("greeting " + System.getProperty("greeting"));
    }
}
