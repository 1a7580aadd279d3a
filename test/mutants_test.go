package test

import (
	"strings"
	"testing"

	"gojava/internal/jdk/jdktest"
)

// Each mutant gets a loader of its own. Listing its members links it, and loads the types that they name.
const mutantLinker = `import java.util.*;

public class Mutants extends ClassLoader {
    sealed interface Shape { default Runnable draw() { return () -> System.out.println("a " + this); } }
    record Box<T>(@Deprecated T item, long size) implements Shape {}
    enum Colour { RED { int value() { return 1; } }; int value() { try { return ordinal(); } finally { name(); } } }

    public static void main(String[] args) throws Exception {
        List<byte[]> originals = new ArrayList<>();
        for (String name : List.of("Mutants", "Mutants$Shape", "Mutants$Box", "Mutants$Colour", "javax/xml/namespace/QName",
                "org/xml/sax/helpers/AttributesImpl", "javax/naming/ldap/LdapName$1", "javax/security/auth/Destroyable"))
            originals.add(getSystemResourceAsStream(name + ".class").readAllBytes());
        Random random = new Random(1);
        Set<String> outcomes = new TreeSet<>();
        for (int i = 0; i < 100_000; i++) {
            byte[] file = originals.get(i % originals.size()).clone();
            for (int n = random.nextInt(3); n >= 0; n--) file[random.nextInt(file.length)] ^= 1 << random.nextInt(8);
            try {
                new Mutants().defineClass(null, file, 0, file.length).getDeclaredMethods();
                outcomes.add("linked");
            } catch (LinkageError | SecurityException e) {
                outcomes.add(e.getClass().getSimpleName());
            }
        }
        System.out.println(outcomes);
    }
}`

// Package verify tries mutants on the parser, verifier and translator. These go through the real
// loader, in a heap and a metaspace that they would overflow many times if they were not unloaded.
func TestMutantsAreDefinedAndLinkedOrRefused(t *testing.T) {
	t.Parallel()
	sh := newShell(t, jdktest.Release(t, 17))
	sh.write("Mutants.java", mutantLinker)
	sh.tool("javac", "-g", "Mutants.java")
	got := sh.gojava("-Xmx32m", "-XX:MaxMetaspaceSize=16m", "Mutants")
	for _, want := range []string{"linked", "ClassFormatError", "VerifyError", "NoClassDefFoundError", "UnsupportedClassVersionError"} {
		if got.status != 0 || !strings.Contains(got.stdout, want) {
			t.Fatalf("got %+v, want some mutant to give %s", got, want)
		}
	}
}
