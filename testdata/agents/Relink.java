import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Each version of a class links its lambdas again. Their classes go with it, unless they have instances. */
public class Relink {
    static class Maker {
        static Supplier<String> make() { return () -> "made"; }
    }

    public static void main(String[] args) throws Exception {
        List<WeakReference<Class<?>>> classes = new ArrayList<>();
        Supplier<String> held = null;
        for (int version = 0; version < 40; version++) {
            if (version == 5) held = Maker.make();
            classes.add(new WeakReference<>(Maker.make().getClass()));
            Agent.first.retransformClasses(Maker.class);
        }
        Maker.make();
        System.gc();
        List<Integer> alive = new ArrayList<>();
        for (int version = 0; version < classes.size(); version++) {
            if (classes.get(version).get() != null) alive.add(version);
        }
        System.out.println(held.get() + " " + Maker.make().get() + " " + alive);
    }
}
