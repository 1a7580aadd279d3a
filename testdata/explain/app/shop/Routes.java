package shop;

import java.util.ServiceLoader;
import java.util.function.Supplier;
import lib.Receipt;

/** Each nested class needs Receipt. Only those whose names begin with Never cannot get there from main. */
public class Routes {
    public static void main(String[] args) throws Exception {
        Step step = new Virtual();
        step.take();
        System.out.println(new Callback());
        Supplier<Object> later = Reference::make;
        int count = Initialiser.count;
        Class.forName("shop.Routes$Reflected");
        ServiceLoader.load(Step.class);
        new NeverCalled();
        boolean other = step instanceof NeverMade;
    }

    public interface Step {
        Object take();
    }

    static class Virtual implements Step {
        public Object take() { return new Receipt(); }
    }

    static class Callback {
        public String toString() { return new Receipt().toString(); }
    }

    static class Reference {
        static Object make() { return new Receipt(); }
    }

    static class Initialiser {
        static int count = new Receipt().hashCode();
    }

    static class Reflected {
        Object receipt = new Receipt();
    }

    public static class Provided implements Step {
        public Object take() { return new Receipt(); }
    }

    static class NeverCalled {
        Object make() { return new Receipt(); }
    }

    static class NeverMade implements Step {
        public Object take() { return new Receipt(); }
    }
}
