import static java.nio.file.StandardOpenOption.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;

/** What takes a second VM: waiting for a file lock, and inheriting a socket as standard input. */
public class SecondVM {
    public static void main(String[] args) throws Exception {
        if (args.length == 0) parent();
        else child();
    }

    /** Holds the lock until the parent closes the socket. */
    static void child() throws Exception {
        SocketChannel parent = (SocketChannel) System.inheritedChannel();
        System.out.println("inherited from " + ((InetSocketAddress) parent.getRemoteAddress()).getAddress());
        try (FileChannel file = open()) {
            file.lock();
            parent.write(ByteBuffer.allocate(1));
            parent.read(ByteBuffer.allocate(1));
        }
    }

    static void parent() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            String launcher = Paths.get("/proc/self/exe").toRealPath().toString();
            new ProcessBuilder("bash", "-c", "exec \"$@\" </dev/tcp/127.0.0.1/" + server.getLocalPort(), "bash",
                    launcher, "-cp", System.getProperty("java.class.path"), "SecondVM", "child").inheritIO().start();
            try (Socket child = server.accept()) {
                child.getInputStream().read();
                System.out.println(open().tryLock());
                Thread waiter = new Thread(() -> {
                    try { open().lock(); } catch (Exception e) { System.out.println(e); }
                });
                waiter.start();
                Thread.sleep(100);
                waiter.interrupt();
                waiter.join();
            }
            System.out.println(open().lock().isValid());
        }
    }

    static FileChannel open() throws Exception { return FileChannel.open(Paths.get("lock"), CREATE, WRITE); }
}
