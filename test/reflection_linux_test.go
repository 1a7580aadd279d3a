package test

import (
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// The library's way to reflect takes some two hundred classes.
func TestReflectionGeneratesNoLambdaForms(t *testing.T) {
	t.Parallel()
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		if !j.Release.ReflectsByMethodHandles() {
			return
		}
		sh := newShell(t, j)
		sh.write("Main.java", `public class Main {
    public String text = "reflected";
    public static void main(String[] args) throws Exception {
        Object text = Main.class.getField("text").get(Main.class.getConstructor().newInstance());
        System.out.println(String.class.getMethod("substring", int.class).invoke(text, 2));
    }
}`)
		sh.tool("javac", "Main.java")
		got := sh.cached("-verbose:class", "Main").stdout
		sh.contains(got, "\nflected\n")
		sh.lacks(got, "InvokerBytecodeGenerator")
	})
}
