import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.prefs.Preferences;

/** java.io's streams and files, with the text of their failures. */
public class FileStreams {
    interface Action { void run() throws Exception; }

    static String root;

    static void show(String what, Callable<?> call) {
        Object result;
        try { result = call.call(); } catch (Exception e) { result = e; }
        System.out.println(what + ": " + String.valueOf(result).replace(root, ""));
    }

    static void attempt(String what, Action action) { show(what, () -> { action.run(); return "done"; }); }

    static File file(String name) { return new File(root, name); }

    static void streams() throws Exception {
        File data = file("d\u00e4ta");
        FileOutputStream out = new FileOutputStream(data);
        out.write(new byte[100000], 1, 99990);
        out.write(0x1ff);
        out.getFD().sync();
        attempt("write null", () -> out.write(null, 0, 0));
        attempt("write out of bounds", () -> out.write(new byte[1], 1, Integer.MAX_VALUE));
        out.close();
        out.close();
        attempt("write closed", () -> out.write(1));
        attempt("write nothing closed", () -> out.write(new byte[0]));
        attempt("sync closed", () -> out.getFD().sync());
        try (FileOutputStream more = new FileOutputStream(data, true)) { more.write(7); }

        FileInputStream in = new FileInputStream(data);
        show("available", in::available);
        show("read", () -> in.read(new byte[99990]) + " " + in.read() + " " + in.read() + " " + in.read() + " " + in.read(new byte[1]) + " " + in.read(new byte[0]));
        show("skip past the end", () -> in.skip(10) + " " + in.available());
        show("skip back", () -> in.skip(-11) + " " + in.available());
        show("skip before the start", () -> in.skip(-200000));
        show("read out of bounds", () -> in.read(new byte[1], -1, 1));
        attempt("write to input", () -> new FileOutputStream(in.getFD()).write(1));
        attempt("write bytes to input", () -> new FileOutputStream(in.getFD()).write(new byte[2]));
        in.close();
        show("read closed", in::read);
        show("available closed", in::available);
        show("skip closed", () -> in.skip(1));
        show("open folder", () -> new FileInputStream(root));
        show("open missing", () -> new FileInputStream(file("missing")));
        show("open below a file", () -> new FileOutputStream(new File(data, "x")));
        show("open empty name", () -> new FileInputStream(""));
        attempt("disk full", () -> { try (OutputStream full = new FileOutputStream("/dev/full")) { full.write(new byte[9]); } });
        show("device", () -> { try (InputStream zero = new FileInputStream("/dev/zero")) { return zero.available() + " " + zero.read(); } });

        RandomAccessFile records = new RandomAccessFile(file("records"), "rwd");
        records.seek(10);
        records.writeLong(-2);
        show("records", () -> records.length() + " " + records.getFilePointer() + " " + records.read());
        records.setLength(12);
        show("shortened", () -> records.length() + " " + records.getFilePointer());
        records.setLength(40);
        show("lengthened", () -> records.length() + " " + records.getFilePointer() + " " + records.readShort());
        attempt("negative length", () -> records.setLength(-1));
        records.close();
        show("length closed", records::length);
        show("pointer closed", records::getFilePointer);
        attempt("seek closed", () -> records.seek(0));
        attempt("setLength closed", () -> records.setLength(0));
        attempt("read-only", () -> { try (RandomAccessFile r = new RandomAccessFile(data, "r")) { r.setLength(0); } });
    }

    static void files() throws Exception {
        File folder = file("a/b"), one = file("a/b/one"), missing = file("missing");
        show("create", () -> folder.mkdirs() + " " + folder.mkdir() + " " + one.createNewFile() + " " + one.createNewFile() + " " + new File("/").createNewFile());
        show("create in missing", () -> new File(missing, "x").createNewFile());
        for (File f : new File[] {folder, one, missing, new File("/dev/null")})
            show("kind of " + f.getName(), () -> f.exists() + " " + f.isFile() + " " + f.isDirectory() + " " + f.canRead() + " " + f.canWrite() + " " + f.canExecute());
        show("missing", () -> missing.length() + " " + missing.lastModified() + " " + missing.list() + " " + missing.delete() + " " + missing.setReadOnly()
                + " " + missing.setLastModified(1) + " " + missing.getTotalSpace() + " " + missing.renameTo(one) + " " + one.list());
        show("time", () -> one.setLastModified(1234567890123L) + " " + one.lastModified());
        show("mode", () -> one.setReadOnly() + " " + one.setExecutable(true, false) + " " + one.setReadable(false, true) + " " + new TreeSet<>(Files.getPosixFilePermissions(one.toPath())));
        show("space", () -> folder.getTotalSpace() >= folder.getFreeSpace() && folder.getUsableSpace() > 0);
        Files.createSymbolicLink(file("link").toPath(), Paths.get("a/b"));
        Files.createSymbolicLink(file("loop").toPath(), Paths.get("loop"));
        Files.createSymbolicLink(file("dangling").toPath(), Paths.get("nowhere"));
        for (String name : new String[] {"link/..", "link/./one", "link/no/../x", "no/../link", "link/one/x/..", "loop", "loop/x", "dangling/x", "no/./a/../..", "no/" + new String(new char[5000]).replace('\0', 'x')})
            show("canonical " + name.substring(0, Math.min(15, name.length())), () -> file(name).getCanonicalPath());
        show("canonical above the root", () -> new File("/../no such folder/x/..").getCanonicalPath());
        show("list", () -> new TreeSet<>(Arrays.asList(new File(root).list())).size());
        show("rename", () -> one.renameTo(file("a/two")) + " " + file("a").delete() + " " + folder.delete() + " " + Arrays.asList(file("a").list()));
        show("long temporary name", () -> File.createTempFile(new String(new char[300]).replace('\0', 'x'), null, new File(root)).getName().length());
    }

    static void others() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new float[] {1.5f, -0f, Float.intBitsToFloat(0x7fc00001)});
            out.writeObject(new double[] {Math.PI, Double.longBitsToDouble(-1)});
        }
        ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        System.out.println(Arrays.hashCode(bytes.toByteArray()) + Arrays.toString((float[]) in.readObject()) + Arrays.toString((double[]) in.readObject()));
        System.out.println(TimeZone.getDefault().getID());

        java.util.logging.LogManager.getLogManager().reset();
        System.setProperty("java.util.prefs.userRoot", root);
        Preferences node = Preferences.userRoot().node("test");
        node.put("key", "value");
        node.sync();
        System.out.println(file(".java/.userPrefs/test/prefs.xml").isFile() + " " + Files.getPosixFilePermissions(file(".java/.userPrefs").toPath()).size());
        node.removeNode();
        Preferences.userRoot().flush();
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory(Paths.get("."), "io").toRealPath().toString();
        streams();
        files();
        others();
    }
}
