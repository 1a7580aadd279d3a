import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;

/** Positions, transfers, maps and locks of file channels. */
public class FileChannels {
    interface Action { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        Path dir = Files.createTempDirectory("channels"), file = dir.resolve("file"), copy = dir.resolve("copy"), fifo = dir.resolve("fifo");
        try (FileChannel data = FileChannel.open(file, CREATE, READ, WRITE)) {
            positions(data);
            transfers(data, copy);
            maps(data);
            locks(data, file);
            try (AsynchronousFileChannel async = AsynchronousFileChannel.open(file)) {
                System.out.println(async.read(ByteBuffer.allocate(3), 1).get() + " " + async.read(ByteBuffer.allocate(3), 1 << 20).get());
            }
            try (InputStream in = Files.newInputStream(file)) { System.out.println(in.skip(10) + " " + in.available()); }
            attempt("directory", () -> FileChannel.open(dir).read(ByteBuffer.allocate(1)));
            attempt("full", () -> FileChannel.open(Paths.get("/dev/full"), WRITE).write(text("x")));
            interruptedRead(fifo);
        } finally {
            for (Path each : new Path[] {file, copy, fifo, dir}) Files.deleteIfExists(each);
        }
    }

    static void positions(FileChannel data) throws IOException {
        System.out.println(data.write(new ByteBuffer[] {text("0123"), text("456789")}) + " " + data.write(text("far"), 5000) + " " + data.position() + " " + data.size());
        ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocate(3)};
        System.out.println(data.position(3).read(parts) + " " + new String(parts[1].array()) + " " + data.read(ByteBuffer.allocate(9), 5001) + " " + data.read(ByteBuffer.allocate(1), 5003));
        data.force(true);
        data.force(false);
        System.out.println(data.truncate(6).size() + " " + data.position() + " " + data.read(ByteBuffer.allocate(1)));
    }

    static void transfers(FileChannel data, Path copy) throws IOException {
        try (FileChannel to = FileChannel.open(copy, CREATE, WRITE); FileChannel appender = FileChannel.open(copy, APPEND)) {
            System.out.println(data.transferTo(1, 3, to) + " " + to.transferFrom(data.position(2), 3, 99) + " " + data.position() + " " + data.transferTo(0, 2, appender));
        }
        Pipe pipe = Pipe.open();
        System.out.println(new String(Files.readAllBytes(copy)) + " " + data.transferTo(2, 99, pipe.sink()) + " " + pipe.source().read(ByteBuffer.allocate(9)));
    }

    static void maps(FileChannel data) throws IOException {
        MappedByteBuffer shared = data.map(FileChannel.MapMode.READ_WRITE, 3, 9000), own = data.map(FileChannel.MapMode.PRIVATE, 0, 6);
        own.put(0, (byte) 'p');
        shared.put(0, (byte) 's').put(8999, (byte) 'z');
        System.out.println(shared.force().load().isLoaded() + " " + data.size());
        MappedByteBuffer view = data.map(FileChannel.MapMode.READ_ONLY, 0, 9003);
        System.out.println("" + (char) view.get(0) + (char) view.get(3) + (char) view.get(9002) + (char) own.get(0) + (char) own.get(3));
    }

    static void locks(FileChannel data, Path file) throws Exception {
        try (FileChannel again = FileChannel.open(file, READ)) {
            try (FileLock lock = data.lock(0, 10, false)) {
                attempt("overlap", () -> again.tryLock(5, 10, true));
                System.out.println(again.tryLock(10, 10, true));
            }
            System.out.println(again.tryLock(5, 5, true));
        }
    }

    static void interruptedRead(Path fifo) throws Exception {
        new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor();
        FileChannel channel = FileChannel.open(fifo, READ, WRITE);
        attempt("seek in a pipe", channel::position);
        Thread reader = new Thread(() -> attempt("interrupted", () -> channel.read(ByteBuffer.allocate(1))));
        reader.start();
        Thread.sleep(50);
        reader.interrupt();
        reader.join();
    }

    static ByteBuffer text(String s) { return ByteBuffer.wrap(s.getBytes()); }

    static void attempt(String what, Action action) {
        try { action.run(); System.out.println(what + ": succeeded"); } catch (Exception e) { System.out.println(what + ": " + e); }
    }
}
