// javac: -XDignore.symbol.file
import java.util.concurrent.SynchronousQueue;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class Signals {
    public static void main(String[] args) throws Exception {
        SynchronousQueue<String> seen = new SynchronousQueue<>();
        SignalHandler handler = s -> {
            try {
                seen.put(s + " on " + Thread.currentThread().getName());
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        for (String name : new String[] {"TERM", "WINCH", "ALRM"}) {
            Signal signal = new Signal(name);
            Signal.handle(signal, handler);
            Signal.raise(signal);
            System.out.println(signal.getNumber() + " " + seen.take());
            System.out.println(Signal.handle(signal, SignalHandler.SIG_IGN) == handler);
            System.out.println(Signal.handle(signal, SignalHandler.SIG_DFL) == SignalHandler.SIG_IGN);
        }
        for (String name : new String[] {"KILL", "SEGV", "QUIT", "NONSENSE"}) {
            try {
                Signal.handle(new Signal(name), handler);
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }
}
