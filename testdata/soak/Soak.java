import com.sun.net.httpserver.*;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.*;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPInputStream;

/**
 * An HTTP server under load from its own clients, whose application is redeployed four times a second.
 * The arguments are the application's JAR, how many seconds to run, and how many lines of figures to print.
 */
public class Soak {
    static final ReadWriteLock deploying = new ReentrantReadWriteLock();
    static final LongAdder requests = new LongAdder();
    static UnaryOperator<byte[]> application;
    static volatile int deployments;

    interface Task { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        URL jar = Paths.get(args[0]).toUri().toURL();
        long seconds = Long.parseLong(args[1]), lines = Long.parseLong(args[2]);
        deploy(jar);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
        server.createContext("/", Soak::serve);
        server.setExecutor(threadPerRequest());
        server.start();
        for (int i = 0; i < 8; i++) repeat(() -> request(server.getAddress()));
        repeat(() -> {
            Thread.sleep(250);
            deploy(jar);
        });

        System.out.println("seconds resident-MB descriptors classes deployments requests");
        for (long line = 1; line <= lines; line++) {
            Thread.sleep(seconds * 1000 / lines);
            System.out.printf("%7d %11d %11d %7d %11d %8d%n", seconds * line / lines, residentKilobytes() >> 10,
                    new File("/proc/self/fd").list().length, ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
                    deployments, requests.sum());
        }
        System.exit(0);
    }

    /** Gives each request a virtual thread, if the JDK has them. */
    static Executor threadPerRequest() throws Exception {
        try {
            return (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (NoSuchMethodException e) {
            return task -> new Thread(task).start();
        }
    }

    static void repeat(Task task) {
        new Thread(() -> {
            try {
                for (;;) task.run();
            } catch (Throwable e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        }).start();
    }

    @SuppressWarnings("unchecked")
    static void deploy(URL jar) throws Exception {
        Object fresh = new URLClassLoader(new URL[] {jar}).loadClass("Application").getConstructor().newInstance();
        deploying.writeLock().lock();
        Object old = application;
        application = (UnaryOperator<byte[]>) fresh;
        deploying.writeLock().unlock();
        if (old != null) {
            ((Closeable) old).close();
            ((Closeable) old.getClass().getClassLoader()).close();
        }
        deployments++;
    }

    static void serve(HttpExchange exchange) throws IOException {
        byte[] page;
        deploying.readLock().lock();
        try {
            page = application.apply(exchange.getRequestURI().getQuery().getBytes(StandardCharsets.UTF_8));
        } finally {
            deploying.readLock().unlock();
        }
        exchange.sendResponseHeaders(200, page.length);
        exchange.getResponseBody().write(page);
        exchange.close();
    }

    static void request(InetSocketAddress server) throws IOException {
        int item = ThreadLocalRandom.current().nextInt(1000);
        URL url = URI.create("http://" + server.getAddress().getHostAddress() + ":" + server.getPort() + "/?" + item).toURL();
        HttpURLConnection connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
        if (item % 50 == 0) connection.setRequestProperty("Connection", "close");
        if (item % 2 == 0) connection.setReadTimeout(120_000);
        try (BufferedReader page = new BufferedReader(new InputStreamReader(new GZIPInputStream(connection.getInputStream()), "UTF-8"))) {
            long rows = page.lines().filter(("<li>item " + item + "</li>")::equals).count();
            if (rows != item % 100 + 1) throw new AssertionError(rows + " rows for item " + item);
        }
        requests.increment();
    }

    static long residentKilobytes() throws IOException {
        for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
            if (line.startsWith("VmRSS:")) return Long.parseLong(line.replaceAll("\\D", ""));
        }
        throw new IOException("no VmRSS");
    }
}
