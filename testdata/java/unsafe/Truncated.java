import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

/** Reading a mapping whose file has been cut short is an error that the program survives. */
public class Truncated {
    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("data", "rw")) {
            MappedByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            file.setLength(0);
            attempt("byte", () -> buffer.get(500_000));
            attempt("int", () -> buffer.getInt(500_000));
            attempt("long", () -> buffer.putLong(500_000, 1));
        }
    }

    static void attempt(String what, Runnable access) throws Exception {
        try {
            access.run();
            for (int i = 0; i < 100; i++) Thread.sleep(10); // HotSpot may throw a little later.
            System.out.println(what + " was accessed");
        } catch (InternalError e) {
            System.out.println(what + " faulted");
        }
    }
}
