package test

import (
	"os/exec"
	"path/filepath"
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
        attempt(() -> java.awt.color.ICC_Profile.getInstance(java.awt.color.ColorSpace.CS_sRGB).getData());
        attempt(() -> new java.awt.Rectangle(1, 2).getWidth());
        attempt(() -> javax.imageio.ImageIO.write(new java.awt.image.BufferedImage(1, 1, 1), "png", new java.io.File("dot.png")));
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

func TestWhatTheStaticBuildLacksNamesTheCause(t *testing.T) {
	static := filepath.Join(binaryFolder, "gojava-static")
	if messages, err := exec.Command("go", "build", "-tags=static", "-o", static, "../cmd/gojava").CombinedOutput(); err != nil {
		t.Fatalf("building: %v\n%s", err, messages)
	}
	const cause = "this is the static build of gojava, which cannot run native code; the default build can"
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j).with("DISPLAY=:7")
		sh.write("OutOfScope.java", outOfScope)
		sh.write("libown.so", "")
		sh.tool("javac", "OutOfScope.java")
		wanted := []string{
			"java.awt.HeadlessException: \nThis program needs a desktop window, but " + cause,
			"liblcms.so: " + cause + "\n1.0\n",
			"UnsupportedOperationException: SCTP is not supported",
		}
		if j.Release >= 25 { // An older library may ask for a colour profile as it makes an image.
			wanted = append(wanted, "\n1.0\ntrue\n", "java.lang.Class)': "+cause)
		}
		if j.Release >= 21 {
			wanted = append(wanted, "UnsupportedOperationException: "+cause, "libown.so: "+cause)
		}
		got := sh.run(static, "-Djava.library.path=.", "OutOfScope")
		for _, want := range wanted {
			if got.status != 0 || !strings.Contains(got.stdout, want) {
				t.Errorf("got %+v, want %q", got, want)
			}
		}
	})
}
