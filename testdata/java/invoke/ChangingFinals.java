import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.function.IntSupplier;

// Hot code must see every change that the rules allow to a final field.
public class ChangingFinals {
    static final int TURNS = 500_000;

    // The class file of this is changed so that its transient volatile fields are final.
    public static class Old implements IntSupplier {
        public static transient volatile int total;
        public static transient volatile Object latest = "first";
        public static transient volatile int late;
        public transient volatile int own;
        static final Old ONLY = new Old();

        static int read() {
            return late + ONLY.own + (latest == ONLY ? 100 : 0);
        }

        static void changeLate() {
            late = 1;
            ONLY.own = 10;
            latest = ONLY;
        }

        public int getAsInt() {
            int sum = 0;
            for (int i = 0; i < TURNS; i++) {
                total++;
                if (i == TURNS - 1000) {
                    changeLate();
                }
                sum += read();
            }
            return total + sum;
        }
    }

    static class Definer extends ClassLoader {
        Class<?> withFinals(String name, int version) throws Exception {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            try (InputStream in = getResourceAsStream(name + ".class")) {
                for (int b; (b = in.read()) >= 0; ) {
                    file.write(b);
                }
            }
            byte[] b = file.toByteArray();
            b[7] = (byte) version;
            for (int i = 10; i + 8 < b.length; i++) {
                if (b[i] == 0 && (b[i + 1] & 0xf7) == 0xc1 && (b[i + 2] | b[i + 4] | b[i + 6] | b[i + 7]) == 0) {
                    b[i + 1] = (byte) (b[i + 1] & 0x09 | 0x10);
                }
            }
            return defineClass(null, b, 0, b.length);
        }
    }

    static class Initialising {
        static int read() {
            return VALUE;
        }

        static int hot() {
            int sum = 0;
            for (int i = 0; i < TURNS; i++) {
                sum += read();
            }
            return sum;
        }

        static final int BEFORE = hot();
        static final int VALUE = BEFORE + 3;
        static final int AFTER = hot();
    }

    static class Box {
        static final Box ONLY = new Box(1);
        final int value;

        Box(int value) {
            this.value = value;
        }
    }

    static int changedByReflection() throws Exception {
        Field value = Box.class.getDeclaredField("value");
        value.setAccessible(true);
        int sum = 0;
        for (int i = 0; i < TURNS; i++) {
            if (i % 100_000 == 0) {
                value.setInt(Box.ONLY, i / 100_000);
            }
            sum += Box.ONLY.value;
        }
        return sum;
    }

    static int changedStreams() {
        PrintStream usual = System.out;
        int others = 0;
        for (int i = 0; i < TURNS; i++) {
            if (i % 100_000 == 0) {
                System.setOut(System.out == usual ? System.err : usual);
            }
            others += System.out == usual ? 0 : 1;
        }
        System.setOut(usual);
        return others;
    }

    public static void main(String[] args) throws Exception {
        for (int version : new int[] {50, 52}) {
            Class<?> old = new Definer().withFinals("ChangingFinals$Old", version);
            System.out.println(old.getField("total") + " " + ((IntSupplier) old.getConstructor().newInstance()).getAsInt());
        }
        System.out.println(Initialising.BEFORE + " " + Initialising.AFTER + " " + Initialising.hot());
        System.out.println(changedByReflection());
        System.out.println(changedStreams());
    }
}
