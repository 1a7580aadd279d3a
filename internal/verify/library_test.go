package verify

import (
	"iter"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classpath"
	"gojava/internal/ir"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
	"gojava/internal/throw"
)

// A world is a loader of parsed classes, which records what it is asked for.
type world struct {
	release jdk.Release
	classes map[string]*testClass
	library func(name string) ([]byte, error) // Nil if there are no classes but those defined.
	asked   []string

	translator ir.Translator
}

type testClass struct {
	*classfile.File
	super *testClass
}

func (w *world) define(data []byte) (*testClass, error) {
	file, err := classfile.Parse(data, classfile.Options{Release: w.release})
	if err != nil {
		return nil, err
	}
	c := &testClass{File: file}
	if file.Super != "" {
		if c.super, err = w.find(file.Super); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (w *world) find(name string) (*testClass, error) {
	if c := w.classes[name]; c != nil {
		return c, nil
	}
	if w.library != nil {
		if data, err := w.library(name + ".class"); err == nil {
			c, err := w.define(data)
			w.classes[name] = c
			return c, err
		}
	}
	return nil, throw.New(throw.NoClassDefFoundError, name)
}

func (w *world) Lookup(name string) (Class, error) {
	w.asked = append(w.asked, name)
	return w.find(name)
}

// link parses, verifies and translates a class, without making it known to others.
func (w *world) link(data []byte) error {
	w.asked = nil
	c, err := w.define(data)
	if err != nil {
		return err
	}
	return w.prepare(c)
}

func (w *world) prepare(c *testClass) error {
	if err := Verify(c.File, c, w, w.release); err != nil {
		return err
	}
	return w.translate(c.File)
}

func (c *testClass) Name() string      { return c.File.Name }
func (c *testClass) IsInterface() bool { return c.Flags.Has(classfile.Interface) }

func (c *testClass) Superclass() Class {
	if c.super == nil {
		return nil
	}
	return c.super
}

func (c *testClass) SamePackage(other Class) bool {
	return filepath.Dir(c.Name()) == filepath.Dir(other.Name())
}

func (c *testClass) Member(name, descriptor string) (Class, classfile.Flags, bool) {
	for ; c != nil; c = c.super {
		for _, f := range c.Fields {
			if f.Name == name && f.Descriptor == descriptor {
				return c, f.Flags, true
			}
		}
		for _, m := range c.Methods {
			if m.Name == name && m.Descriptor == descriptor {
				return c, m.Flags, true
			}
		}
	}
	return nil, 0, false
}

// openLibrary returns a world of a JDK's rt.jar or java.base, and the names of its files.
func openLibrary(t testing.TB, j jdk.JDK) (*world, iter.Seq[string]) {
	t.Helper()
	w := &world{release: j.Release, classes: map[string]*testClass{}}
	if j.Release == 8 {
		var path []string
		for _, name := range []string{"rt.jar", "jce.jar", "jsse.jar", "charsets.jar", "jfr.jar"} {
			path = append(path, filepath.Join(j.JavaHome, "lib", name))
		}
		boot := classpath.NewPath(path)
		w.library = func(name string) ([]byte, error) {
			data, _, err := boot.Find(name)
			return data, err
		}
		jar, err := classpath.OpenJar(path[0])
		if err != nil {
			t.Fatal(err)
		}
		return w, jar.Names()
	}
	image, err := classpath.OpenImage(filepath.Join(j.JavaHome, "lib", "modules"))
	if err != nil {
		t.Fatal(err)
	}
	w.library = func(name string) ([]byte, error) { return image.Read("java.base", name) }
	return w, func(yield func(string) bool) {
		for module, name := range image.All() {
			if module == "java.base" && name != "module-info.class" && !yield(name) {
				return
			}
		}
	}
}

func loadLibrary(t testing.TB, j jdk.JDK) (*world, []*testClass) {
	t.Helper()
	w, files := openLibrary(t, j)
	var classes []*testClass
	for file := range files {
		if name, ok := strings.CutSuffix(file, ".class"); ok {
			c, err := w.find(name)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			classes = append(classes, c)
		}
	}
	if len(classes) < 5000 {
		t.Fatalf("found only %d classes", len(classes))
	}
	return w, classes
}

func TestEveryLibraryClassVerifiesAndTranslates(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		w, classes := loadLibrary(t, j)
		for _, c := range classes {
			if err := w.prepare(c); err != nil {
				t.Errorf("%s: %v", c.Name(), err)
			}
		}
	})
}

// Code from before default methods and lambdas must pass without its stack maps too.
func TestLibraryClassesVerifyByInference(t *testing.T) {
	w, classes := loadLibrary(t, jdktest.Release(t, 8))
	for _, c := range classes {
		old := *c.File
		old.Major = classfile.Java5
		err := Verify(&old, c, w, 8)
		if err != nil && !strings.Contains(err.Error(), "invokedynamic") && !strings.Contains(err.Error(), "Illegal type in constant pool") {
			t.Errorf("%s: %v", c.Name(), err)
		}
	}
}

func BenchmarkVerifyJavaBase(b *testing.B) {
	w, classes := loadLibrary(b, jdktest.Release(b, 17))
	for i := 0; b.Loop(); i++ {
		c := classes[i%len(classes)]
		if err := Verify(c.File, c, w, 17); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkParseJavaBase(b *testing.B) {
	w, classes := loadLibrary(b, jdktest.Release(b, 17))
	files := make([][]byte, len(classes))
	for i, c := range classes {
		files[i], _ = w.library(c.Name() + ".class")
	}
	for name, trusted := range map[string]bool{"trusted": true, "checked": false} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if _, err := classfile.Parse(files[i%len(files)], classfile.Options{Release: 17, Trusted: trusted}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
