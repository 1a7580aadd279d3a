import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.zip.Adler32;

/** A native method of the JDK is still bound after an agent has renamed and wrapped it. */
public class Prefix {
    public static void main(String[] args) throws Exception {
        byte[] wrapped = Agent.replace(Agent.read("AdlerAdlerAdlerAdler3"), "AdlerAdlerAdlerAdler3", "java/util/zip/Adler32");
        ClassFileTransformer wrapper = new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                return "java/util/zip/Adler32".equals(name) ? wrapped : null;
            }
        };
        Agent.first.addTransformer(wrapper);
        if (args.length == 0) Agent.first.setNativeMethodPrefix(wrapper, "wrapped_");
        new java.util.zip.CRC32(); // Under java, this loads the C library.
        new Adler32().update(7);
    }
}
