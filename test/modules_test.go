package test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// The application reports on whichever of its abilities the arguments name.
const moduleMain = `package app;
import java.lang.module.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;

public class Main {
    static { System.out.println("initialised"); }

    static Object report(String what) throws Exception {
        switch (what) {
        case "self": return Main.class.getModule() + " " + new Throwable().getStackTrace()[0] + " " + System.getProperty("jdk.module.main");
        case "service": return ServiceLoader.load(lib.Api.class).findFirst().get().name();
        case "export": return new lib.inner.Impl().name();
        case "open": lib.inner.Impl.class.getDeclaredField("secret").setAccessible(true); return "opened";
        case "read": return java.sql.Types.class.getModule();
        case "resource": return new String(Main.class.getResourceAsStream("note.txt").readAllBytes());
        case "jrt":
            Path object = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java/lang/Object.class");
            return Files.size(object) == object.toUri().toURL().openStream().readAllBytes().length;
        case "layer":
            Configuration graph = ModuleLayer.boot().configuration().resolve(ModuleFinder.of(Path.of("mods/lib")), ModuleFinder.of(), Set.of("lib"));
            ModuleLayer layer = ModuleLayer.boot().defineModulesWithManyLoaders(graph, null);
            Class<?> copy = layer.findLoader("lib").loadClass("lib.Api");
            return (copy == lib.Api.class) + " " + copy.getModule() + " " + copy.getMethod("make").invoke(null).getClass();
        }
        return Class.forName(what).getModule().getName();
    }

    public static void main(String[] args) {
        for (String what : args) {
            try {
                System.out.println(report(what));
            } catch (Throwable e) {
                System.out.println(e);
            }
        }
    }
}`

func buildModules(sh shell) {
	for name, source := range map[string]string{
		"src/lib/module-info.java":    "module lib { exports lib; provides lib.Api with lib.inner.Impl; }",
		"src/lib/lib/Api.java":        "package lib; public interface Api { String name(); static Api make() { return new lib.inner.Impl(); } }",
		"src/lib/lib/inner/Impl.java": `package lib.inner; public class Impl implements lib.Api { private int secret; public String name() { return "impl"; } }`,
		"src/app/module-info.java":    "module app { requires lib; uses lib.Api; }",
		"src/app/app/Main.java":       moduleMain,
		"mods/app/app/note.txt":       "note",
		"patch/app/note.txt":          "patched",
		"broken/bad.jar":              "not a JAR",
	} {
		sh.write(name, source)
	}
	sh.tool("javac", strings.Fields(`-d mods --module-source-path src --module app,lib --module-version 1.0
		--add-exports lib/lib.inner=app --add-modules java.sql --add-reads app=java.sql`)...)
	sh.tool("jar", "--create", "--file", "app.jar", "--main-class", "app.Main", "-C", "mods/app", ".")
}

// steady removes what differs between two runs of java: identity hashes, and the order of a module's directives.
func steady(o outcome) outcome {
	lines := strings.Split(regexp.MustCompile(`@0x[0-9a-f]+`).ReplaceAllString(o.stdout, ""), "\n")
	if strings.Contains(o.stdout, "\nrequires ") {
		slices.Sort(lines)
	}
	o.stdout = strings.Join(lines, "\n")
	return o
}

func TestModuleOptionsAreJavas(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		if !j.Modular() {
			t.Skip("has no modules")
		}
		t.Parallel()
		sh := newShell(t, j)
		buildModules(sh)
		for _, line := range []string{
			"-p mods -m app/app.Main self service export open read resource jrt layer",
			"--module-path=app.jar:mods/lib --module app self resource",
			"-p mods --add-exports lib/lib.inner=app --add-modules java.sql -m app/app.Main export open read",
			"-p mods --add-opens lib/lib.inner=app --add-modules java.sql --add-reads app=java.sql -m app/app.Main export open read",
			"-p mods --patch-module app=patch -m app/app.Main resource",
			"-p mods/lib --add-modules lib -cp mods/app app.Main service export",
			"-p mods/lib --add-modules lib --add-exports lib/lib.inner=ALL-UNNAMED -cp mods/app app.Main export",
			"--limit-modules java.base -cp mods/app:mods/lib app.Main java.sql.Date java.util.Date",
			"-p mods/app -m app/app.Main",
			"-p mods -m app",
			"-p mods -m app/app.Absent",
			"-p mods --list-modules",
			"-p app.jar:mods/lib --describe-module app",
			"-d java.sql",
			"-d absent",
			"-p mods --validate-modules",
			"-p broken --validate-modules",
			"-p mods --dry-run -m app/app.Main",
			"--dry-run Absent",
		} {
			t.Run(line, func(t *testing.T) {
				sh := sh.in(t)
				sh.expect(steady(sh.gojava(strings.Fields(line)...)), steady(sh.java(strings.Fields(line)...)), true)
			})
		}
	})
}

func TestShowSettings(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		got := newShell(t, j).gojava("-Xmx64m", "-Dcolour=red", "-XshowSettings", "-version")
		for _, want := range []string{"Max. Heap Size: 64.00M", "colour = red", "openjdk version"} {
			if got.status != 0 || !strings.Contains(got.stderr, want) {
				t.Errorf("got %+v, want %q", got, want)
			}
		}
	})
}
