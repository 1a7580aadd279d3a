// flags: -Xmx256m -Xms8m
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runtime's figures follow the live data, freed memory goes back, and the string table is weak. */
public class Figures {
    static final long MB = 1 << 20;
    static final Runtime RUNTIME = Runtime.getRuntime();

    static long used() {
        System.gc();
        return RUNTIME.totalMemory() - RUNTIME.freeMemory();
    }

    static long resident() throws Exception {
        return Long.parseLong(Files.readAllLines(Paths.get("/proc/self/statm")).get(0).split(" ")[1]) * 4096;
    }

    static WeakReference<String> interned() {
        return new WeakReference<>(new StringBuilder("nobody").append(" else's").toString().intern());
    }

    public static void main(String[] args) throws Exception {
        long before = used();
        List<byte[]> kept = new ArrayList<>();
        for (int i = 0; i < 100 * 1024; i++) {
            kept.add(new byte[1008]);
            Arrays.fill(kept.get(i), 0, 1, (byte) 1);
        }
        long grown = used() - before, full = resident();
        System.out.println("used grows with the data: " + (grown > 95 * MB && grown < 115 * MB));
        System.out.println("used <= total <= max: " + (used() <= RUNTIME.totalMemory() && RUNTIME.totalMemory() <= RUNTIME.maxMemory()));
        kept.clear();
        System.out.println("and falls again: " + (used() - before < 5 * MB));
        // HotSpot's collectors differ on this, so only gojava is held to it.
        boolean gojava = System.getProperty("java.vm.name").equals("gojava");
        System.out.println("memory goes back: " + (!gojava || resident() < full - 60 * MB));

        WeakReference<String> string = interned();
        System.gc();
        System.out.println("an interned string is collected: " + (string.get() == null));
    }
}
