// flags: -Dsun.zip.disableMemoryMapping=true
import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

/** Reading from an archive that was overwritten in place fails with an exception, and a fresh ZipFile sees the new one. */
public class Overwritten {
    static byte[] archive(int size) throws IOException {
        byte[] content = new byte[size];
        new Random(1).nextBytes(content);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            for (String name : new String[] {"begun", "untouched"}) {
                out.putNextEntry(new ZipEntry(name));
                out.write(content);
            }
        }
        return bytes.toByteArray();
    }

    static String drain(InputStream in) {
        int size = 0;
        try {
            for (int n; (n = in.read(new byte[1000])) > 0; ) size += n;
            return size + " bytes";
        } catch (IOException e) {
            return e.toString();
        }
    }

    public static void main(String[] args) throws Exception {
        Path path = Paths.get("a.zip");
        for (byte[] replacement : new byte[][] {new byte[0], Arrays.copyOf(archive(100000), 50000), new byte[300000], archive(10)}) {
            Files.write(path, archive(100000));
            try (ZipFile zip = new ZipFile(path.toFile())) {
                InputStream begun = zip.getInputStream(zip.getEntry("begun")), untouched = zip.getInputStream(zip.getEntry("untouched"));
                begun.read();
                Files.write(path, replacement);
                System.out.println(drain(begun) + ", " + drain(untouched));
            }
        }
        try (ZipFile zip = new ZipFile(path.toFile())) {
            System.out.println(drain(zip.getInputStream(zip.getEntry("untouched"))));
        }
    }
}
