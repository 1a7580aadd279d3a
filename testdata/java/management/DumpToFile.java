// release: 21..
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;

public class DumpToFile {
    static class Held {}

    public static void main(String[] args) throws Exception {
        Held held = new Held();
        Thread other = new Thread(() -> { synchronized (held) {} }, "other");
        Path file = Path.of("threads.txt").toAbsolutePath();
        synchronized (held) {
            other.start();
            while (other.getState() != Thread.State.BLOCKED) Thread.yield();
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        }
        for (String line : Files.readAllLines(file)) {
            if (line.contains("DumpToFile")) System.out.println(line.replaceAll("@\\p{XDigit}+", ""));
        }
    }
}
