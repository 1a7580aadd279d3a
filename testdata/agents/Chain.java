import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;

/** Two agents transform in order, and the JDK's classes and the search paths are theirs to change. */
public class Chain {
    public static void main(String[] args) throws Exception {
        Instrumentation first = Agent.all.get(0), second = Agent.all.get(1);
        Agent.Replacer last = new Agent.Replacer("Word", "ddd", "eee");
        second.addTransformer(last, true);
        first.addTransformer(new Agent.Replacer("Word", "ccc", "ddd"), true);
        second.addTransformer(new Agent.Replacer("Word", "bbb", "ccc"));
        first.addTransformer(new Agent.Replacer("Word", "aaa", "bbb"));
        System.out.println(Word.text());
        second.removeTransformer(last);
        first.retransformClasses(Word.class);
        System.out.println(Word.text());

        Agent.Replacer library = new Agent.Replacer("java/util/Optional", "Optional.empty", "Optional.EMPTY");
        for (int round = 0; round < 3; round++) {
            String text = null;
            for (int i = 0; i < 20_000; i++) text = java.util.Optional.empty().toString();
            System.out.println(text);
            if (round == 0) first.addTransformer(library, true);
            if (round == 1) first.removeTransformer(library);
            first.retransformClasses(java.util.Optional.class, Object.class, String.class, Thread.class, Class.class);
        }

        first.appendToBootstrapClassLoaderSearch(new JarFile("late.jar"));
        System.out.println(Class.forName("Late").getClassLoader());
        List<Class<?>> loaded = Arrays.asList((Class<?>[]) first.getAllLoadedClasses());
        List<Class<?>> initiated = Arrays.asList((Class<?>[]) first.getInitiatedClasses(Chain.class.getClassLoader()));
        for (Class<?> c : new Class<?>[] {Word.class, Object.class, String[].class, byte[].class, void.class, Class.forName("Late")}) {
            System.out.println(c + " " + loaded.contains(c) + " " + initiated.contains(c) + " " + first.isModifiableClass(c));
        }
        System.out.println(first.getObjectSize(new long[100]) - first.getObjectSize(new long[0]));
        System.out.println(System.getProperty("java.class.path"));
    }
}

class Word { static String text() { return "aaa"; } }
class Late {}
