// flags: -Xmx256m -XX:ActiveProcessorCount=4
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

// A heap large enough to be marked beside the program, while threads move its objects about.
// Nothing is lost, and old objects die without a call of System.gc.
public class Reshuffles {
    static final int THREADS = 3, ITEMS = 60_000;
    static volatile boolean finalized, done;

    static class Item {
        final int number;
        final int[] data = new int[90];
        final String name;

        Item(int number) {
            this.number = number;
            data[data.length - 1] = number;
            name = number % 512 == 0 ? ("item " + number).intern() : null;
        }

        boolean isWhole() {
            return data[data.length - 1] == number && (name == null || name == ("item " + number).intern());
        }
    }

    static class Box {
        Item item;
    }

    static class Shuffler extends Thread {
        final Box[] boxes = new Box[ITEMS];
        long sum;

        Shuffler() {
            for (int i = 0; i < ITEMS; i++) {
                boxes[i] = new Box();
                boxes[i].item = new Item(i);
            }
        }

        @Override
        public void run() {
            Random random = new Random(1);
            while (!done) {
                Box a = boxes[random.nextInt(ITEMS)], b = boxes[random.nextInt(ITEMS)];
                Item moved = a.item;
                a.item = b.item;
                b.item = moved;
                Box renewed = boxes[random.nextInt(ITEMS)];
                renewed.item = new Item(renewed.item.number);
            }
            for (Box box : boxes) sum += box.item.isWhole() ? box.item.number : -1;
        }
    }

    static class Finalizable {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            finalized = true;
        }
    }

    static Class<?> unloadable() {
        return Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (p, m, a) -> null).getClass();
    }

    public static void main(String[] args) throws Exception {
        List<Object> doomed = new ArrayList<>();
        doomed.add(new Object());
        doomed.add(new Finalizable());
        doomed.add(("no literal " + args.length).intern());
        doomed.add(unloadable());
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<?>> references = new ArrayList<>();
        for (int i = 0; i < doomed.size(); i++) {
            references.add(i < 2 ? new PhantomReference<>(doomed.get(i), queue) : new WeakReference<>(doomed.get(i), queue));
        }
        List<Shuffler> shufflers = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) shufflers.add(new Shuffler());
        System.gc();
        doomed.clear();

        for (Shuffler shuffler : shufflers) shuffler.start();
        while (!references.isEmpty()) references.remove(queue.remove());
        done = true;
        System.out.println("finalized: " + finalized);
        for (Shuffler shuffler : shufflers) {
            shuffler.join();
            System.out.println(shuffler.sum);
        }
    }
}
