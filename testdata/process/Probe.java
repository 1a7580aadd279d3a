import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.security.MessageDigest;
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Shows one side of the process that it runs in. The first argument says which. */
public class Probe {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "shell": shell(args[1]); break;
            case "signal": survive(args[1]); break;
            case "restored": handleAndRestore(args[1]); break;
            case "handlers": listHandlers(args); break;
            case "compute": compute(); break;
            case "threads": exhaustThreads(); break;
            case "readers": readInVirtualThreads(args[1]); break;
            default: throw new IllegalArgumentException(args[0]);
        }
    }

    static void shell(String script) throws Exception {
        new ProcessBuilder("sh", "-c", script).inheritIO().start().waitFor();
    }

    /** A fatal signal ends the sleep. The test gives a short one where the program must survive. */
    static void survive(String name) throws Exception {
        shell("kill -" + name + " $PPID");
        Thread.sleep(Long.getLong("sleep"));
        System.out.println("survived");
    }

    static void handleAndRestore(String name) throws Exception {
        CountDownLatch handled = new CountDownLatch(1);
        Signal signal = new Signal(name);
        SignalHandler old = Signal.handle(signal, s -> handled.countDown());
        shell("kill -" + name + " $PPID");
        handled.await();
        System.out.println("handled");
        Signal.handle(signal, old);
        survive(name);
    }

    static void listHandlers(String[] args) {
        for (int i = 1; i < args.length; i++) {
            try {
                SignalHandler old = Signal.handle(new Signal(args[i]), s -> {});
                System.out.println(args[i] + (old == SignalHandler.SIG_DFL ? " default" : old == SignalHandler.SIG_IGN ? " ignored" : " caught"));
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    static void compute() throws Exception {
        for (String algorithm : new String[] {"MD5", "SHA-1", "SHA-256"}) {
            System.out.println(new BigInteger(1, MessageDigest.getInstance(algorithm).digest(new byte[1000])).toString(16));
        }
        System.out.println(Runtime.getRuntime().availableProcessors());
        System.getenv().entrySet().stream().map(Object::toString).filter(e -> e.startsWith("GO")).sorted().forEach(System.out::println);
        shell("env | grep ^GO | sort");
    }

    /** Has more virtual threads block on a named pipe than there can be kernel threads. */
    static void readInVirtualThreads(String pipe) throws Exception {
        int readers = 400;
        RandomAccessFile writer = new RandomAccessFile(pipe, "rw");
        FileInputStream reader = new FileInputStream(pipe);
        CountDownLatch running = new CountDownLatch(readers), served = new CountDownLatch(readers);
        Runnable read = () -> {
            running.countDown();
            try {
                if (reader.read() == 0) served.countDown();
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        };
        for (int i = 0; i < readers; i++) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, read);
        running.await();
        Thread.sleep(200);
        writer.write(new byte[readers]);
        served.await();
        System.out.println("served");
    }

    /** Starts threads that each hold a kernel thread, until that fails. */
    static void exhaustThreads() throws Exception {
        int started = 0;
        try {
            for (;; started++) {
                Pipe silent = Pipe.open();
                CountDownLatch running = new CountDownLatch(1);
                Thread reader = new Thread(() -> {
                    running.countDown();
                    try {
                        silent.source().read(ByteBuffer.allocate(1));
                    } catch (IOException e) {
                        throw new AssertionError(e);
                    }
                });
                reader.setDaemon(true);
                reader.start();
                running.await();
            }
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage().startsWith("unable to create") + " " + (started >= Integer.getInteger("atLeast")));
        }
        System.gc();
    }
}
