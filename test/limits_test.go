package test

import (
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// The foreign function API is reached by reflection, so that one source serves every release.
const outOfScope = `import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.Callable;

public class OutOfScope {
    static void attempt(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println(e instanceof InvocationTargetException ? e.getCause() : e);
        }
    }

    public static void main(String[] args) {
        attempt(java.awt.Frame::new);
        attempt(com.sun.nio.sctp.SctpChannel::open);
        attempt(() -> { new java.awt.image.BufferedImage(1, 1, 1).createGraphics().fillRect(0, 0, 1, 1); return null; });
        attempt(() -> Class.forName("java.lang.foreign.Linker").getMethod("nativeLinker").invoke(null));
        attempt(() -> {
            Class<?> arena = Class.forName("java.lang.foreign.Arena");
            return Class.forName("java.lang.foreign.SymbolLookup").getMethod("libraryLookup", String.class, arena)
                .invoke(null, "libown.so", arena.getMethod("global").invoke(null));
        });
    }
}`

func TestWhatIsOutOfScopeNamesTheCause(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j).with("DISPLAY=:7")
		sh.write("OutOfScope.java", outOfScope)
		sh.write("libown.so", "")
		sh.tool("javac", "OutOfScope.java")
		wanted := []string{
			"java.awt.HeadlessException: \ngojava has no desktop windows",
			"gojava has no native code for desktop windows, graphics or sound",
			"UnsupportedOperationException: SCTP is not supported",
		}
		if j.Release >= 21 {
			wanted = append(wanted, "UnsupportedOperationException: gojava cannot call C code", "libown.so: gojava cannot call C code")
		}
		got := sh.gojava("-Djava.library.path=.", "OutOfScope")
		for _, want := range wanted {
			if got.status != 0 || !strings.Contains(got.stdout, want) {
				t.Errorf("got %+v, want %q", got, want)
			}
		}
	})
}
