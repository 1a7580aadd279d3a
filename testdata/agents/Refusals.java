import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.TreeSet;

/** What a redefinition may not change, in java's words, and that a refusal changes nothing. */
public class Refusals {
    public static void main(String[] args) throws Exception {
        Instrumentation agent = Agent.first;
        for (String other : new String[] {"Cell1", "Cell2", "Cell3", "Cell4", "Cell5", "Cell6", "Cell7", "Cell8", "Cell9", "Cell0"}) {
            Agent.attempt(other, () -> agent.redefineClasses(Agent.as(Twin0.class, "Twin1"), Agent.as(Cell0.class, other)));
            TreeSet<String> methods = new TreeSet<>();
            for (java.lang.reflect.Method m : Cell0.class.getDeclaredMethods()) methods.add(m.getName());
            System.out.println("  " + Twin0.value() + " " + Cell0.value() + " " + methods);
            Agent.become(Twin0.class, "Twin0");
        }
        byte[] good = Agent.read("Cell0"), future = good.clone();
        future[7] = 127;
        for (byte[] file : new byte[][] {{}, Arrays.copyOf(good, 60), future, Agent.read("Twin0"), Agent.replace(good, "\u0010\u004d\u00ac", "\u0010\u004d\u00b0")}) {
            Agent.attempt("bad file", () -> agent.redefineClasses(new ClassDefinition(Cell0.class, file)));
        }
        Agent.attempt("array", () -> agent.retransformClasses(int[].class));
        Agent.attempt("primitive", () -> agent.retransformClasses(int.class));
        Agent.attempt("null class", () -> agent.retransformClasses(Cell0.class, null));
        Agent.attempt("twice", () -> agent.retransformClasses(Cell0.class, Cell0.class));
        Agent.attempt("size of null", () -> agent.getObjectSize(null));
        Agent.attempt("not initialised", () -> Agent.become(Lazy0.class, "Lazy1"));
        System.out.println(Lazy0.text + " " + Lazy0.class.getDeclaredField("CONSTANT").get(null));
    }
}

class Twin0 { static int value() { return 0; } }
class Twin1 { static int value() { return 1; } }

class Cell0 { int a, b; static int value() { return 77; } private static void spare() {} }
class Cell1 { int b, a; static int value() { return 1; } private static void spare() {} }
class Cell2 { int a; volatile int b; static int value() { return 2; } private static void spare() {} }
class Cell3 { int a, b; static int value() { return 3; } private static void spare() {} void added() {} }
class Cell4 { int a, b; private static void spare() {} }
class Cell5 { int a, b; public static int value() { return 5; } private static void spare() {} }
abstract class Cell6 { int a, b; static int value() { return 6; } private static void spare() {} }
class Cell7 extends Twin1 { int a, b; static int value() { return 7; } private static void spare() {} }
class Cell8 { int a, b; static int value() { return added(); } private static void spare() {} private static int added() { return 8; } }
class Cell9 { int a, b; static int value() { return 9; } }

class Lazy0 { static final String CONSTANT = "old"; static String text = "old initialiser".trim(); }
class Lazy1 { static final String CONSTANT = "new"; static String text = "new initialiser".trim(); }
