package test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
)

// A member is a file to put in an archive.
type member struct {
	name    string
	content []byte
}

// classMember returns a class whose COPY field tells which of several it is.
func classMember(t testing.TB, name, copy string) member {
	t.Helper()
	c := writer.New(name, classfile.ObjectClass)
	c.Field(classfile.Public|classfile.Static|classfile.Final, "COPY", "Ljava/lang/String;",
		writer.Attribute{Name: "ConstantValue", Contents: writer.U2(c.Pool.String(copy))})
	return member{name + ".class", classtest.Bytes(t, c)}
}

func manifest(text string) member { return member{"META-INF/MANIFEST.MF", []byte(text)} }

// archive returns a ZIP file with deflated members and data descriptors, after any edit to its writer.
func archive(t testing.TB, edit func(*zip.Writer) error, members ...member) string {
	t.Helper()
	var b strings.Builder
	w := zip.NewWriter(&b)
	var err error
	if edit != nil {
		err = edit(w)
	}
	for i := 0; i < len(members) && err == nil; i++ {
		var file io.Writer
		if file, err = w.Create(members[i].name); err == nil {
			_, err = file.Write(members[i].content)
		}
	}
	if err != nil || w.Close() != nil {
		t.Fatal("writing an archive", err)
	}
	return b.String()
}

// oddArchives returns, by file name, archives as users have them. Each is about the class of its own name.
func oddArchives(t *testing.T) map[string]string {
	t.Helper()
	const script = "#!/bin/sh\nexec java -jar \"$0\"\n"
	class := func(name string) member { return classMember(t, name, "found") }
	plain := func(name string, before ...member) string { return archive(t, nil, append(before, class(name))...) }
	stored := func(m member) func(*zip.Writer) error {
		return func(w *zip.Writer) error {
			size := uint64(len(m.content))
			file, err := w.CreateRaw(&zip.FileHeader{Name: m.name, CRC32: crc32.ChecksumIEEE(m.content), CompressedSize64: size, UncompressedSize64: size})
			if err == nil {
				_, err = file.Write(m.content)
			}
			return err
		}
	}
	crowd := func(w *zip.Writer) (err error) {
		for i := 0; i < 1<<16 && err == nil; i++ {
			_, err = w.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i)})
		}
		return err
	}
	checksum := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(class("Checksum").content))
	versioned := classMember(t, "Versioned", "versioned")
	versioned.name = "META-INF/versions/9/" + versioned.name
	return map[string]string{
		"Stored.jar":                    archive(t, stored(class("Stored"))),
		"Comment.jar":                   archive(t, func(w *zip.Writer) error { return w.SetComment(strings.Repeat("x", 60000)) }, class("Comment")),
		"Zip64.jar":                     archive(t, crowd, class("Zip64")),
		"Script.jar":                    script + plain("Script"),
		"Adjusted.jar":                  script + archive(t, func(w *zip.Writer) error { w.SetOffset(int64(len(script))); return nil }, class("Adjusted")),
		"Padded.jar":                    plain("Padded") + "\r\n",
		"Checksum.jar":                  strings.ReplaceAll(plain("Checksum"), string(checksum), "\x01\x02\x03\x04"),
		"Twice.jar":                     plain("Twice", classMember(t, "Twice", "first")),
		"Upper.JAR":                     plain("Upper"),
		"Suffix.zip":                    plain("Suffix"),
		"Bare":                          plain("Bare"),
		"Größe.José 项目 100% #+[1]?.jar": plain("Größe"),
		"Windows.jar":                   plain("Windows", manifest("Manifest-Version: 1.0\r\nImplementation-Title: wrap\r\n ped\r\n\r\n")),
		"Versioned.jar":                 plain("Versioned", manifest("Multi-Release: true\n"), versioned),
		"Pointed.jar":                   archive(t, nil, manifest("Class-Path: absent.jar Pointed.jar ../far%20away/pointed.jar\n")),
		"../far away/pointed.jar":       plain("Pointed"),
		"Empty.jar":                     "",
		"Cut.jar":                       plain("Cut")[:100],
		"Page.jar":                      "<html>404 Not Found</html>",
		"Folder.jar/Folder.class":       string(class("Folder").content),
	}
}

const archiveProbe = `public class Probe {
    public static void main(String[] names) throws Exception {
        for (String name : names) {
            try {
                Class<?> c = Class.forName(name);
                ClassLoader app = Probe.class.getClassLoader(), loader = c.getClassLoader();
                String tier = loader == null ? "boot" : loader == app ? "path" : "path, through its parent";
                System.out.println(name + " " + c.getField("COPY").get(null) + " on " + tier);
            } catch (ClassNotFoundException e) {
                System.out.println(name + " is absent");
            }
        }
    }
}`

// The extension path is read like the class path. So that is its oracle where java has dropped it.
func TestOddArchivesOnEveryTier(t *testing.T) {
	archives := oddArchives(t)
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		sh.write("Probe.java", archiveProbe)
		sh.tool("javac", "Probe.java")
		for name, content := range archives {
			sh.write(filepath.Join("my lib", name), content)
		}
		sh.must(os.Symlink("nowhere", filepath.Join(sh.dir, "my lib", "Dangling.jar")))
		entries, err := os.ReadDir(filepath.Join(sh.dir, "my lib"))
		sh.must(err)
		var paths []string
		probe := []string{"Probe"}
		for _, entry := range entries {
			class, _, _ := strings.Cut(entry.Name(), ".")
			paths, probe = append(paths, "my lib/"+entry.Name()), append(probe, class)
		}
		path := strings.Join(paths, ":")
		agree := func(args ...string) outcome {
			want := sh.java(append(args, probe...)...)
			if !strings.Contains(want.stdout, "Twice found") || want.status != 0 {
				t.Fatalf("the test is wrong: java gave %+v", want)
			}
			sh.expect(sh.gojava(append(args, probe...)...), want, false)
			return want
		}
		bootPath := path
		if j.Release == 8 { // Its java does not start with a broken JAR on the boot path.
			bootPath = regexp.MustCompile(`my lib/(Cut|Empty|Page)\.jar:`).ReplaceAllString(path, "")
		}
		agree("-Xbootclasspath/a:" + bootPath)
		want := agree("-cp", path+":.")
		want.stdout = strings.ReplaceAll(want.stdout, "on path", "on path, through its parent")
		if j.Release == 8 {
			want = agree("-Djava.ext.dirs=my lib")
			agree("-Xbootclasspath/p:" + bootPath)
		}
		sh.expect(sh.gojava(append([]string{"-Djava.ext.dirs=my lib"}, probe...)...), want, false)
	})
}

func TestClassFileSizeLimit(t *testing.T) {
	huge := archive(t, nil, member{"Huge.class", bytes.Repeat([]byte{0}, 65<<20)})
	sh := newShell(t, jdktest.Release(t, 17))
	sh.write("huge.jar", huge)
	if got := sh.gojava("-Xbootclasspath/a:huge.jar", "Huge"); got.status != 1 || !strings.Contains(got.stderr, "limit of 64 MiB") {
		t.Errorf("got %+v, want an error that names the limit", got)
	}
}
