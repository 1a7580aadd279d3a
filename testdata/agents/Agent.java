import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * The agent of every test, and their tools. Class files are changed by replacing text with text of the same length.
 * The options "Victim:from:to" install a transformer that does so.
 */
public class Agent {
    static final List<Instrumentation> all = new ArrayList<>();
    static Instrumentation first;

    public static void premain(String options, Instrumentation given) {
        all.add(given);
        first = all.get(0);
        if ("throw".equals(options)) throw new IllegalStateException("refused to start");
        if (options != null && options.contains(":")) {
            String[] parts = options.split(":");
            given.addTransformer(new Replacer(parts[0], parts[1], parts[2]), true);
        } else {
            System.out.println("premain with " + (options == null ? null : "[" + options + "]"));
        }
    }

    public static void agentmain(String options, Instrumentation given) {
        first = given;
        System.out.println("agentmain with [" + options + "]");
    }

    static class Replacer implements ClassFileTransformer {
        final String victim, from, to;

        Replacer(String victim, String from, String to) {
            this.victim = victim;
            this.from = from;
            this.to = to;
        }

        @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
            return victim.equals(name) ? replace(file, from, to) : null;
        }
    }

    static byte[] replace(byte[] file, String from, String to) {
        return new String(file, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    static byte[] read(String name) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            for (int b; (b = in.read()) >= 0; ) file.write(b);
            return file.toByteArray();
        }
    }

    /** Returns the definition of a class by the file of another, whose name is as long. */
    static ClassDefinition as(Class<?> c, String other) throws IOException {
        return new ClassDefinition(c, replace(read(other), other, c.getName()));
    }

    static void become(Class<?> c, String other) throws Exception { first.redefineClasses(as(c, other)); }

    interface Action { void run() throws Throwable; }

    static void attempt(String what, Action action) {
        try {
            action.run();
            System.out.println(what + ": done");
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }
}
