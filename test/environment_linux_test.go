package test

import (
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

const environmentSource = `import java.io.*;
import java.nio.file.*;
import java.util.*;

public class Environment {
    static void show(String what, String text) {
        StringBuilder line = new StringBuilder(what + " ");
        for (char c : text.toCharArray()) line.append(c < 127 ? String.valueOf(c) : "<" + Integer.toHexString(c) + ">");
        System.out.println(line);
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("clock")) {
            System.out.print(System.nanoTime());
            return;
        }
        for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            if (name.matches("user.(language|country|script).*|.*[.]encoding|text")) show(name, System.getProperty(name));
        }
        show("locales", Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT));
        show("zone", TimeZone.getDefault().getID());
        show("variable", System.getenv("TEXT"));
        for (String arg : args) show("argument", arg);

        File folder = Files.createTempDirectory(Paths.get("."), "names").toFile();
        for (String name : new String[] {"a\u00e9", "b\u20ac\u0416", "c\ud83d\ude00", "d\ud83d", "e\ude00x", "f\ufffd"}) {
            new FileOutputStream(new File(folder, name)).close();
            try {
                System.out.println(Files.exists(folder.toPath().resolve(name)));
            } catch (InvalidPathException e) {
                System.out.println(e.getReason());
            }
        }
        for (String name : new TreeSet<>(Arrays.asList(folder.list()))) show("made", name);
        for (String name : new TreeSet<>(Arrays.asList(new File("given").list()))) show("given " + new File("given", name).exists(), name);
    }
}`

// oddText has good UTF-8, a cut sequence, a surrogate, an overlong form and a byte that starts nothing.
const oddText = "é€😀-\xe2\x82-\xed\xa0\x80-\xc0\xaf-\xff"

func TestEnvironment(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		sh := newShell(t, j).with("LC_ALL=", "LANG=", "TEXT="+oddText)
		sh.write("Environment.java", environmentSource)
		sh.write("given/"+oddText, "")
		sh.tool("javac", "Environment.java")
		for _, variables := range []string{
			"TZ=Nowhere/Land",
			"LANG=C.UTF-8 TZ=AAA-1BBB,M3.1.0,M11.1.0",
			"LC_MESSAGES=C.UTF-8 TZ=AAA-1BBB,M9.1.0,M5.1.0",
			"LANG=C.UTF-8 LC_TIME=xx_YY TZ=Etc/GMT+15",
		} {
			t.Run(variables, func(t *testing.T) {
				sh, args := sh.in(t).with(strings.Fields(variables)...), []string{"-Xmx64m", "-Dtext=" + oddText, "Environment", oddText}
				sh.expect(sh.gojava(args...), sh.java(args...), true)
			})
		}

		t.Run("nanoTime is the system's clock", func(t *testing.T) {
			sh := sh.in(t)
			var before, after unix.Timespec
			sh.must(unix.ClockGettime(unix.CLOCK_MONOTONIC, &before))
			got, err := strconv.ParseInt(sh.gojava("Environment", "clock").stdout, 10, 64)
			sh.must(err)
			sh.must(unix.ClockGettime(unix.CLOCK_MONOTONIC, &after))
			if got < before.Nano() || got > after.Nano() {
				t.Errorf("got %d, between %d and %d", got, before.Nano(), after.Nano())
			}
		})
	})
}
