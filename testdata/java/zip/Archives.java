import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.jar.*;
import java.util.zip.*;

/** Checksums, streams and archives, sound and damaged. */
public class Archives {
    static final byte[] TEXT = Arrays.toString(new Random(1).ints(3000, 0, 50).toArray()).getBytes();
    static Path root;

    static void show(String what, Callable<?> call) {
        Object result;
        try { result = call.call(); } catch (Exception | ZipError e) { result = e; }
        System.out.println(what + ": " + String.valueOf(result).replace(root.toString(), ""));
    }

    static byte[] drain(InputStream in) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        byte[] part = new byte[1000];
        for (int n; (n = in.read(part)) > 0; ) all.write(part, 0, n);
        return all.toByteArray();
    }

    static ByteBuffer direct(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        ((java.nio.Buffer) buffer).flip();
        return buffer;
    }

    static void streams() throws Exception {
        CRC32 crc = new CRC32();
        Adler32 adler = new Adler32();
        crc.update(direct(TEXT));
        adler.update(direct(TEXT));
        for (Checksum sum : new Checksum[] {crc, adler}) {
            sum.update(0x1ff);
            sum.update(TEXT, 5, 7000);
            System.out.println(sum.getValue());
        }

        Deflater deflater = new Deflater();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(packed, deflater, 64, true)) {
            for (int level = 0; level <= 9; level++) {
                deflater.setLevel(level);
                deflater.setStrategy(level % 3);
                out.write(TEXT, level * 1000, 1000);
                if (level % 2 == 0) out.flush();
            }
            show("late dictionary", () -> { deflater.setDictionary(TEXT); return null; });
        }
        show("deflated", () -> deflater.getTotalIn() + " " + (deflater.getTotalOut() == packed.size()) + " " + deflater.getAdler() + " " + deflater.finished());
        show("bad level", () -> new Deflater(10));
        packed.write(TEXT, 0, 5);
        byte[] stream = packed.toByteArray(), plain = new byte[10000];
        Inflater inflater = new Inflater();
        inflater.setInput(stream);
        show("inflated", () -> inflater.inflate(plain) + " " + Arrays.hashCode(plain) + " " + inflater.finished() + " " + inflater.getRemaining() + " " + inflater.getAdler() + " " + inflater.inflate(plain));
        show("unwanted dictionary", () -> { inflater.setDictionary(TEXT); return null; });
        show("in pieces", () -> Arrays.hashCode(drain(new InflaterInputStream(new ByteArrayInputStream(stream), new Inflater(), 3))));
        show("cut short", () -> drain(new InflaterInputStream(new ByteArrayInputStream(stream, 0, 3000))));
        stream[stream.length - 6]++;
        inflater.reset();
        inflater.setInput(stream);
        show("wrong checksum", () -> inflater.inflate(plain));
        show("after the fault", () -> inflater.getRemaining() == 5 ? "counted " + inflater.getTotalOut() : "not counted");

        deflater.reset();
        deflater.setDictionary(TEXT, 0, 100);
        deflater.setInput(TEXT, 0, 200);
        deflater.finish();
        int size = 0;
        while (!deflater.finished()) size += deflater.deflate(stream, size, 10);
        inflater.reset();
        inflater.setInput(stream, 0, size);
        show("dictionary", () -> inflater.inflate(plain) + " " + inflater.needsDictionary() + " " + inflater.getAdler() + " " + inflater.getTotalIn());
        show("wrong dictionary", () -> { inflater.setDictionary(TEXT); return null; });
        show("right dictionary", () -> { inflater.setDictionary(TEXT, 0, 100); return inflater.inflate(plain) + " " + inflater.finished(); });
        show("direct buffers", () -> {
            deflater.reset();
            inflater.reset();
            ByteBuffer middle = ByteBuffer.allocateDirect(10000), end = ByteBuffer.allocateDirect(20000);
            Deflater.class.getMethod("setInput", ByteBuffer.class).invoke(deflater, direct(TEXT));
            Deflater.class.getMethod("deflate", ByteBuffer.class, int.class).invoke(deflater, middle, Deflater.FULL_FLUSH);
            Inflater.class.getMethod("setInput", ByteBuffer.class).invoke(inflater, ((java.nio.Buffer) middle).flip());
            Inflater.class.getMethod("inflate", ByteBuffer.class).invoke(inflater, end);
            return ((java.nio.Buffer) end).flip().equals(direct(TEXT));
        });
        deflater.end();
        inflater.end();
    }

    static String list(String name, byte[] archive) throws IOException {
        StringBuilder all = new StringBuilder();
        try (JarFile jar = new JarFile(Files.write(root.resolve(name), archive).toFile())) {
            all.append(jar.size() + " " + jar.getComment() + " " + jar.getEntry("folder") + " " + jar.getEntry("none") + " " + (jar.getManifest() != null));
            for (ZipEntry e : Collections.list(jar.entries()))
                all.append(" [" + e + " " + e.getMethod() + " " + e.getSize() + " " + e.getCrc() + " " + e.getTime() + " " + e.getComment() + " "
                        + Arrays.toString(e.getExtra()) + " " + Arrays.hashCode(drain(jar.getInputStream(e))) + "]");
        }
        return all.toString();
    }

    static byte[] with(byte[] archive, int at, int value) {
        byte[] copy = archive.clone();
        copy[at] = (byte) value;
        return copy;
    }

    static void archives() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            out.setComment("whole");
            for (String name : new String[] {"text", "folder/", "meta-inf/Manifest.MF"}) {
                ZipEntry entry = new ZipEntry(name);
                entry.setTime(1500000000000L);
                if (name.equals("text")) {
                    entry.setComment("part");
                    entry.setExtra(new byte[] {9, 9, 1, 0, 7});
                } else {
                    entry.setMethod(ZipEntry.STORED);
                    entry.setSize(0);
                    entry.setCrc(0);
                }
                out.putNextEntry(entry);
                if (name.equals("text")) out.write(TEXT);
            }
        }
        byte[] zip = bytes.toByteArray();
        String letters = new String(zip, "ISO-8859-1");
        int central = letters.indexOf("PK\1\2"), end = letters.lastIndexOf("PK\5\6");
        show("sound", () -> list("sound", zip));
        show("prefixed", () -> list("prefixed", ("#!/bin/sh\n" + letters).getBytes("ISO-8859-1")).length());
        show("padded", () -> list("padded", Arrays.copyOf(zip, zip.length + 9)).length());
        show("empty", () -> list("empty", new byte[0]));
        show("text", () -> list("text", TEXT));
        show("cut", () -> list("cut", Arrays.copyOf(zip, end + 10)));
        show("directory signature", () -> list("a", with(zip, central + 1, 0)));
        show("encrypted", () -> list("b", with(zip, central + 8, 9)));
        show("method", () -> list("c", with(zip, central + 10, 12)));
        show("name length", () -> list("d", with(zip, central + 29, 100)));
        show("local signature", () -> list("e", with(zip, 1, 0)));
        show("local offset", () -> list("f", with(zip, central + 45, 1)));
        show("directory size", () -> list("g", with(zip, end + 15, 1)));
        show("directory offset", () -> list("h", with(zip, end + 19, 1)));
        show("data", () -> list("i", with(zip, 39, 7)));
        show("missing", () -> new ZipFile(root.resolve("missing").toFile()));
        show("folder", () -> new ZipFile(root.toFile()));
        File doomed = Files.write(root.resolve("doomed"), zip).toFile();
        try (ZipFile file = new ZipFile(doomed, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE)) {
            show("deleted", () -> doomed.exists() + " " + drain(file.getInputStream(file.getEntry("text"))).length);
        }
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory(Paths.get("."), "zip").toRealPath();
        streams();
        archives();
    }
}
