import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.regex.Pattern;

/** Plays the scenarios that test/scenario_test.go has assembled, and prints all that can be seen. */
public class Scenarios {
    static final StringBuilder log = new StringBuilder();
    static final List<String> SHARED = Arrays.asList("java.", "sun.", "jdk.", "app.", "boot.");
    static Map<String, Loader> loaders;
    static final Pattern IDENTITY = Pattern.compile("(@|0x)(0x)?[0-9a-f]{4,}");
    static boolean showRequests;

    public static void say(Object what) {
        String text = what instanceof Object[] ? Arrays.toString((Object[]) what) : String.valueOf(what);
        log.append("  ").append(IDENTITY.matcher(text).replaceAll("$1").replace('\n', '|')).append('\n');
    }

    /** Defines its own classes, and takes the rest from the loaders that it sees. */
    static class Loader extends ClassLoader {
        static { registerAsParallelCapable(); }

        final Map<String, byte[]> files = new HashMap<>();
        final List<String> sees = new ArrayList<>();
        final Set<String> withheld = new HashSet<>();

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals("Scenarios") || SHARED.contains(name.substring(0, name.indexOf('.') + 1))) return Class.forName(name);
            if (showRequests && !name.contains("Try")) say(getClass().getSimpleName() + " is asked for " + name);
            if (withheld.remove(name)) throw new ClassNotFoundException(name + " is withheld");
            if (files.containsKey(name)) return own(name);
            for (String other : sees) {
                if (loaders.get(other).files.containsKey(name)) return loaders.get(other).own(name);
            }
            throw new ClassNotFoundException(name);
        }

        Class<?> own(String name) {
            Class<?> c = findLoadedClass(name);
            return c != null ? c : define(name);
        }

        Class<?> define(String name) { return defineClass(name, files.get(name), 0, files.get(name).length); }

        void step(String verb, String name) throws Throwable {
            switch (verb) {
                case "try": ((Runnable) loadClass(name).getConstructor().newInstance()).run(); break;
                case "load": Class.forName(name, false, this); break;
                case "link": Class.forName(name, false, this).getDeclaredFields(); break;
                case "init": Class.forName(name, true, this); break;
                case "define": define(name); break;
                case "loaded": say(findLoadedClass(name)); break;
                case "withhold": withheld.add(name); break;
                default: throw new IllegalArgumentException(verb);
            }
        }
    }

    static class One extends Loader {}
    static class Two extends Loader {}
    static class Three extends Loader { static { registerAsParallelCapable(); } }

    /** Defines and initialises a hidden class. It uses reflection, to compile on every release. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    public static Object hide(MethodHandles.Lookup host, String name, boolean nestmate) throws Throwable {
        Class option = Class.forName("java.lang.invoke.MethodHandles$Lookup$ClassOption");
        Object[] options = (Object[]) Array.newInstance(option, nestmate ? 1 : 0);
        if (nestmate) options[0] = Enum.valueOf(option, "NESTMATE");
        byte[] file = ((Loader) host.lookupClass().getClassLoader()).files.get(name);
        Method define = host.getClass().getMethod("defineHiddenClass", byte[].class, boolean.class, options.getClass());
        try {
            return ((MethodHandles.Lookup) define.invoke(host, file, true, options)).lookupClass();
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** The bootstrap method of every call site and dynamic constant. Their name says what it does. */
    public static Object bootstrap(MethodHandles.Lookup caller, Object... arguments) {
        say(arguments);
        switch ((String) arguments[0]) {
            case "exception": throw new IllegalStateException("from the bootstrap method");
            case "error": throw new AssertionError("from the bootstrap method");
            case "linkage": throw new NoSuchFieldError("from the bootstrap method");
            case "text": return "text";
            case "number": return 7;
            case "site": return new ConstantCallSite(MethodHandles.constant(String.class, "linked"));
            default: return null;
        }
    }

    static void play(DataInputStream in) throws IOException {
        loaders = new HashMap<>();
        loaders.put("one", new One());
        loaders.put("two", new Two());
        loaders.put("three", new Three());
        showRequests = true;
        for (String line; !(line = in.readUTF()).isEmpty(); ) {
            String[] words = line.split(" ");
            Loader loader = loaders.get(words[0]);
            if (words[1].equals("file")) {
                loader.files.put(words[2], new byte[in.readInt()]);
                in.readFully(loader.files.get(words[2]));
            } else if (words[1].equals("sees")) {
                loader.sees.add(words[2]);
            } else if (words[1].equals("quiet")) {
                showRequests = false;
            } else {
                log.append(line).append('\n');
                try {
                    loader.step(words[1], words[2]);
                } catch (Throwable t) {
                    for (; t != null; t = t.getCause()) say(t);
                }
            }
        }
    }

    public static void main(String[] args) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])))) {
            while (in.available() > 0) {
                play(in);
                System.out.print(log.append("\f"));
                log.setLength(0);
            }
        }
    }
}
