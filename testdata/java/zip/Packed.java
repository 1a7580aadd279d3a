// release: ..11
import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

// Pack200's unpacker is the JDK's C library, and reads its input through callbacks.
public class Packed {
    static void unpack(byte[] packed, boolean fromFile) throws IOException {
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        try (JarOutputStream out = new JarOutputStream(jar)) {
            if (fromFile) Pack200.newUnpacker().unpack(Files.write(Paths.get("in.pack"), packed).toFile(), out);
            else Pack200.newUnpacker().unpack(new ByteArrayInputStream(packed), out);
        }
        try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(jar.toByteArray()))) {
            for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) System.out.println(entry.getName() + " " + Arrays.hashCode(read(in)));
        }
    }

    static byte[] read(InputStream in) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int b; (b = in.read()) >= 0; ) all.write(b);
        return all.toByteArray();
    }

    public static void main(String[] args) throws IOException {
        try (JarOutputStream out = new JarOutputStream(new FileOutputStream("in.jar"))) {
            out.putNextEntry(new ZipEntry("Packed.class"));
            out.write(read(Packed.class.getResourceAsStream("Packed.class")));
            out.putNextEntry(new ZipEntry("notes/noise"));
            byte[] noise = new byte[100000];
            new Random(1).nextBytes(noise);
            out.write(noise);
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (JarFile jar = new JarFile("in.jar")) {
            Pack200.newPacker().pack(jar, packed);
        }
        unpack(packed.toByteArray(), false);
        unpack(packed.toByteArray(), true);
        try {
            unpack(Arrays.copyOf(packed.toByteArray(), 500), false);
        } catch (IOException e) {
            System.out.println(e);
        }
        System.out.println(new String(Files.readAllBytes(Paths.get("/proc/self/maps"))).contains("libunpack.so"));
    }
}
