import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.function.IntSupplier;

// One caller meets many copies of a class, each of which gets hot and is then unloaded.
public class Unload extends ClassLoader {
    public static class Payload implements IntSupplier {
        static int calls;

        @Override
        public int getAsInt() {
            return ++calls;
        }
    }

    static int use(byte[] bytes) throws Exception {
        IntSupplier payload = (IntSupplier) new Unload().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        int last = 0;
        for (int i = 0; i < 100_000; i++) {
            last = payload.getAsInt();
        }
        return last;
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Files.readAllBytes(Paths.get("Unload$Payload.class"));
        int sum = 0;
        for (int i = 0; i < 40; i++) {
            sum += use(bytes);
            System.gc();
        }
        System.out.println(sum);
    }
}
