// release: 21..
// flags: --enable-preview
// javac: --enable-preview --release $RELEASE
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

// Memory segments on and off the heap, mapped ones, and their checks of bounds, lifetime and owner.
public class Segments {
    static void refused(Runnable access) {
        try {
            access.run();
            System.out.println("allowed");
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        MemorySegment ints;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment s = ints = arena.allocate(40, 8);
            for (int i = 0; i < 10; i++) {
                s.setAtIndex(JAVA_INT, i, i * i);
            }
            int[] swapped = new int[4];
            MemorySegment.copy(s, JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN), 4, swapped, 0, 4);
            System.out.println(Arrays.toString(s.toArray(JAVA_INT)) + Arrays.toString(swapped));
            System.out.println(s.mismatch(MemorySegment.ofArray(new int[] {0, 1, 4, 8})) + " " + s.asByteBuffer().getInt(8));
            refused(() -> s.get(JAVA_INT, 40));
            refused(() -> s.get(JAVA_LONG, 4));
            refused(() -> s.asReadOnly().fill((byte) 1));
            Thread.ofPlatform().start(() -> refused(() -> s.get(JAVA_INT, 0))).join();
        }
        refused(() -> ints.get(JAVA_INT, 0));

        Path file = Files.write(Path.of("data"), new byte[16]);
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MemorySegment mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 16, arena);
            mapped.set(JAVA_DOUBLE, 8, 1.5);
            mapped.force();
        }
        System.out.println(Arrays.toString(Files.readAllBytes(file)));

        // Closing a shared arena must stop a reader, and not pull the memory from under it.
        for (int round = 0; round < 10; round++) {
            Arena shared = Arena.ofShared();
            MemorySegment big = shared.allocate(4 << 20, 8);
            CountDownLatch reading = new CountDownLatch(1);
            Thread reader = Thread.ofPlatform().start(() -> refused(() -> {
                for (long at = 0; ; at = (at + 4096) % big.byteSize()) {
                    big.get(JAVA_BYTE, at);
                    reading.countDown();
                }
            }));
            reading.await();
            while (shared.scope().isAlive()) {
                try {
                    shared.close();
                } catch (IllegalStateException busy) {
                    Thread.yield();
                }
            }
            reader.join();
        }
    }
}
