// release: 11..
import java.time.*;
import java.util.*;

/** ProcessHandle and pipelines. */
public class Handles {
    public static void main(String[] args) throws Exception {
        ProcessHandle self = ProcessHandle.current();
        Process shell = new ProcessBuilder("sh", "-c", "sleep 60 & echo; wait $!", "two words").start();
        shell.getInputStream().read();
        ProcessHandle.Info info = shell.info();
        System.out.println(info.command().get() + " " + Arrays.toString(info.arguments().get()) + " " + info.user().get() + " " + info.totalCpuDuration().isPresent());
        System.out.println(Duration.between(info.startInstant().get(), Instant.now()).abs().toHours());
        System.out.println(shell.toHandle().parent().get().equals(self) + " " + self.children().count() + " " + self.descendants().count()
                + " " + ProcessHandle.allProcesses().anyMatch(self::equals));

        ProcessHandle grandchild = shell.children().findAny().get();
        System.out.println(grandchild.destroyForcibly() + " " + shell.onExit().get().exitValue() + " " + grandchild.onExit().get().isAlive());
        System.out.println(grandchild.destroy() + " " + grandchild.parent() + " " + grandchild.info() + " " + ProcessHandle.of(shell.pid()));

        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("printf", "b\\na\\n"), new ProcessBuilder("sort"), new ProcessBuilder("tr", "\\n", "-")));
        System.out.println(new String(pipeline.get(2).getInputStream().readAllBytes()));
    }
}
