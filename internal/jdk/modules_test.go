package jdk_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

const listLoaders = `class Loaders {
	public static void main(String[] args) {
		for (Module m : ModuleLayer.boot().modules()) {
			ClassLoader loader = m.getClassLoader();
			System.out.println(m.getName() + " " + (loader == null ? "boot" : loader.getName()));
		}
	}
}`

func TestLoaderOfAgreesWithJava(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		if !j.Modular() {
			t.Skip("it has no modules")
		}
		source := filepath.Join(t.TempDir(), "Loaders.java")
		if err := os.WriteFile(source, []byte(listLoaders), 0o644); err != nil {
			t.Fatal(err)
		}
		out, err := exec.Command(j.Tool("java"), "-Xmx128m", "-XX:TieredStopAtLevel=1", "--add-modules=ALL-SYSTEM", source).Output()
		if err != nil || !strings.Contains(string(out), "java.base boot\n") {
			t.Fatalf("java printed %q, %v", out, err)
		}
		names := map[jdk.ModuleLoader]string{jdk.BootLoader: "boot", jdk.PlatformLoader: "platform", jdk.AppLoader: "app"}
		for line := range strings.Lines(string(out)) {
			module, want, _ := strings.Cut(strings.TrimSpace(line), " ")
			if got := names[j.LoaderOf(module)]; got != want {
				t.Errorf("LoaderOf(%s) = %s, want %s", module, got, want)
			}
		}
	})
}
