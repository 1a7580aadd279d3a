import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** One write on a blocking channel takes everything, though children end and signals arrive meanwhile. */
public class WholeWrites {
    static final int SIZE = 16 << 20;

    public static void main(String[] args) throws Exception {
        Pipe pipe = Pipe.open();
        tryWrites(pipe.sink(), pipe.source());
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            SocketChannel client = SocketChannel.open(server.getLocalAddress());
            tryWrites(client, server.accept());
            try (FileChannel file = FileChannel.open(Files.write(Paths.get("data"), new byte[SIZE]))) {
                SocketChannel target = SocketChannel.open(server.getLocalAddress());
                disturb(() -> file.transferTo(0, SIZE, target), server.accept());
            }
        }
    }

    static void tryWrites(GatheringByteChannel out, ReadableByteChannel in) throws Exception {
        disturb(() -> out.write(ByteBuffer.allocateDirect(SIZE)), in);
        disturb(() -> out.write(new ByteBuffer[] {ByteBuffer.allocateDirect(10), ByteBuffer.allocateDirect(SIZE - 10)}), in);
    }

    static void disturb(Callable<Number> write, ReadableByteChannel in) throws Exception {
        FutureTask<Number> written = new FutureTask<>(write);
        new Thread(written).start();
        ByteBuffer buffer = ByteBuffer.allocateDirect(SIZE);
        in.read(buffer); // The write has begun.
        new ProcessBuilder("sh", "-c", "for t in /proc/$PPID/task/*; do kill -URG ${t##*/}; kill -WINCH ${t##*/}; done").start().waitFor();
        while (buffer.hasRemaining() && !(written.isDone() && written.get().intValue() < SIZE)) {
            in.read(buffer);
        }
        System.out.println(written.get());
    }
}
