import java.lang.module.*;
import java.util.*;

/** Prints all that the boot layer says of itself, in an order of its own, and checks that its hash tables work. */
public class BootLayer {
    public static void main(String[] args) throws Exception {
        ModuleLayer layer = ModuleLayer.boot();
        Module own = BootLayer.class.getModule();
        List<String> lines = new ArrayList<>();
        for (ResolvedModule resolved : layer.configuration().modules()) {
            Module module = layer.findModule(resolved.name()).get();
            ModuleDescriptor descriptor = module.getDescriptor();
            ClassLoader loader = module.getClassLoader();
            String name = module.getName();
            lines.add(name + " " + (loader == null ? null : loader.getName()) + " " + resolved.reference().location()
                    + " " + (name == name.intern()) + " " + descriptor.uses().size() + " " + descriptor.provides().size());
            findable(descriptor.requires(), descriptor.exports(), descriptor.opens(), descriptor.provides(), descriptor.packages(), resolved.reads());
            for (Module other : layer.modules()) {
                if (module.canRead(other)) lines.add(name + " reads " + other.getName());
            }
            for (ModuleDescriptor.Exports exports : descriptor.exports()) {
                lines.add(name + " " + exports.source() + " " + module.isExported(exports.source(), own) + " " + module.isOpen(exports.source(), own));
                for (String target : exports.targets()) {
                    Optional<Module> to = layer.findModule(target);
                    lines.add(name + " " + exports.source() + " to " + target + " " + (to.isPresent() && module.isExported(exports.source(), to.get())));
                }
            }
        }
        findable(layer.modules(), layer.configuration().modules());
        for (java.util.spi.ToolProvider tool : ServiceLoader.load(java.util.spi.ToolProvider.class)) lines.add("tool " + tool.name());
        Collections.sort(lines);
        for (String line : lines) System.out.println(line);

        System.out.println(java.sql.Date.valueOf("2020-02-03") + " " + Object.class.getResource("Object.class"));
        try {
            jdk.internal.misc.VM.initLevel();
        } catch (IllegalAccessError e) {
            System.out.println("the VM knows the exports");
        }
        System.out.println(System.getProperty("word") + " " + System.getProperty("java.class.path") + " " + String.join(" ", args));

        // Compiled code must give the boot's objects the same hashes as the interpreter did.
        Module[] modules = layer.modules().toArray(new Module[0]);
        int first = hashOf(modules);
        for (int i = 0; i < 20_000; i++) {
            if (hashOf(modules) != first) throw new AssertionError("a hash has changed");
        }
    }

    static int hashOf(Object[] objects) {
        int sum = 0;
        for (Object o : objects) sum += o.hashCode() + System.identityHashCode(o);
        return sum;
    }

    static void findable(Set<?>... sets) {
        for (Set<?> set : sets) {
            for (Object element : set) {
                if (!set.contains(element)) throw new AssertionError("lost in its set: " + element);
            }
        }
    }
}
