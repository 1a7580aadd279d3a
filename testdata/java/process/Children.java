import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Starting, feeding and ending child processes. */
public class Children {
    public static void main(String[] args) throws Exception {
        run(new ProcessBuilder("sh", "-c", "echo \"$0|$1|$2\"; cat; echo trouble >&2; exit 200", "a b", "", "c"));
        run(new ProcessBuilder("sh", "-c", "echo out; echo err >&2").redirectErrorStream(true));
        run(new ProcessBuilder("sh", "-c", "kill -USR1 $$"));
        run(new ProcessBuilder("pwd").directory(new File("/")));
        ProcessBuilder bare = new ProcessBuilder("env");
        bare.environment().clear();
        run(bare);
        bare.environment().put("PATH", "/absent=");
        run(bare);
        try (ServerSocket open = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            run(new ProcessBuilder("ls", "/proc/self/fd"));
        }

        File script = File.createTempFile("script", ""), log = File.createTempFile("log", "");
        Files.write(script.toPath(), "echo no first line: $1".getBytes());
        run(new ProcessBuilder(script.getPath()));
        script.setExecutable(true);
        run(new ProcessBuilder(script.getPath(), "x").redirectOutput(log));
        run(new ProcessBuilder("cat").redirectInput(log).redirectOutput(ProcessBuilder.Redirect.INHERIT));
        script.delete();
        log.delete();

        run(new ProcessBuilder("absent-program"));
        run(new ProcessBuilder(""));
        run(new ProcessBuilder("/"));
        run(new ProcessBuilder("true").directory(new File("/absent")));
        run(new ProcessBuilder("true").directory(new File("")));

        Process gently = new ProcessBuilder("sleep", "60").start(), forcibly = new ProcessBuilder("sleep", "60").start();
        System.out.println(gently.isAlive());
        gently.destroy();
        System.out.println(gently.waitFor() + " " + forcibly.destroyForcibly().waitFor());
        System.out.println(System.getenv("PATH") != null);
    }

    static void run(ProcessBuilder builder) throws InterruptedException {
        Process child;
        try {
            child = builder.start();
        } catch (IOException e) {
            System.out.println(e.getCause().getMessage());
            return;
        }
        try (OutputStream in = child.getOutputStream()) {
            in.write("input\n".getBytes());
        } catch (IOException e) {
            // The child need not read, and may have ended.
        }
        System.out.println(lines(child.getInputStream()) + " " + lines(child.getErrorStream()) + " " + child.waitFor());
    }

    static String lines(InputStream in) { return Arrays.toString(new BufferedReader(new InputStreamReader(in)).lines().toArray()); }
}
