// release: 18..
// flags: --finalization=disabled
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;

// A phantom reference is queued only after any finalizer has run, so this cannot miss one.
public class NoFinalization {
    static volatile boolean finalized;

    @Override
    @SuppressWarnings("removal")
    protected void finalize() {
        finalized = true;
    }

    public static void main(String[] args) throws Exception {
        var queue = new ReferenceQueue<Object>();
        var phantom = new PhantomReference<Object>(new NoFinalization(), queue);
        do {
            System.gc();
        } while (queue.remove(10) != phantom);
        System.out.println("finalized: " + finalized);
        System.out.println("thread: " + Thread.getAllStackTraces().keySet().stream().anyMatch(t -> t.getName().equals("Finalizer")));
    }
}
