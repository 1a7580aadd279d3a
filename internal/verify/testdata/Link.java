import java.io.*;
import java.util.*;

/**
 * Links class files from standard input, each in a new loader, and prints for each the outcome and
 * the classes that its loader was asked for. The first classes are only there to be found.
 */
public class Link extends ClassLoader {
    static final Map<String, byte[]> helpers = new HashMap<>();
    final List<String> asked = new ArrayList<>();

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        asked.add(name);
        byte[] bytes = helpers.get(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    String link(byte[] bytes) {
        try {
            Class<?> defined = defineClass(null, bytes, 0, bytes.length);
            asked.clear();
            // Reflection links a class without initialising it. Public fields keep it from loading more.
            defined.getFields();
            return "ok";
        } catch (LinkageError | SecurityException e) {
            return e.toString();
        }
    }

    static byte[] read(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    public static void main(String[] args) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        for (int n = in.readInt(); n > 0; n--) {
            helpers.put(new String(read(in), "UTF-8"), read(in));
        }
        Writer out = new BufferedWriter(new OutputStreamWriter(System.out, "UTF-8"));
        for (int n = in.readInt(); n > 0; n--) {
            Link loader = new Link();
            String outcome = loader.link(read(in));
            out.write(outcome + "\0\1\0" + String.join(" ", loader.asked) + "\0\2\0");
        }
        out.flush();
    }
}
