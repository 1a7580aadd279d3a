import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;

/** A loader needs only findClass. Its bytes may come from anywhere: here, from a map. */
public class CustomLoader extends ClassLoader {
    public static class Greeter implements Runnable {
        public void run() { System.out.println("defined by " + getClass().getClassLoader().getClass().getName()); }
    }

    final Map<String, byte[]> files = new HashMap<>();

    CustomLoader() { super(null); }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] file = files.get(name);
        if (file == null) throw new ClassNotFoundException(name);
        return defineClass(name, file, 0, file.length);
    }

    public static void main(String[] args) throws Exception {
        String name = "CustomLoader$Greeter";
        CustomLoader loader = new CustomLoader();
        loader.files.put(name, Files.readAllBytes(Paths.get(getSystemResource(name + ".class").toURI())));
        ((Runnable) loader.loadClass(name).getConstructor().newInstance()).run();
    }
}

/* Prints:
defined by CustomLoader
*/
