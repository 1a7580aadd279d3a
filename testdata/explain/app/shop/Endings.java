package shop;

/** Loads Counter, and then ends as its argument says. */
public class Endings {
    public static void main(String[] args) throws Exception {
        new Counter();
        if (args[0].equals("exit")) {
            System.exit(3);
        } else if (args[0].equals("halt")) {
            Runtime.getRuntime().halt(4);
        } else if (args[0].equals("sigterm")) {
            new ProcessBuilder("sh", "-c", "kill $PPID").start();
            Thread.sleep(Long.MAX_VALUE);
        }
        throw new IllegalStateException();
    }
}
