// flags: -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames
import java.util.concurrent.CountDownLatch;

/** With the option, the class that is made for a lambda shows in every kind of stack trace. */
public class HiddenFrames {
    static boolean showsLambda(StackTraceElement[] frames) {
        for (StackTraceElement frame : frames) {
            if (frame.getClassName().contains("$$Lambda")) return true;
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        CountDownLatch inside = new CountDownLatch(1);
        Thread other = new Thread(() -> {
            System.out.println(showsLambda(new Throwable().getStackTrace()));
            inside.countDown();
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        other.start();
        inside.await();
        System.out.println(showsLambda(other.getStackTrace()));
    }
}
