//go:build !race

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
	"gojava/internal/jit/amd64"
)

// A telltale is an instruction that only a method's routine has, from some release on. It shows that the
// routine fits the library, since one that does not is dropped without a word.
type telltale struct {
	method, instruction string
	since               jdk.Release
}

// TestRoutines runs the programs in testdata/routines, which give the methods that have routines random
// lengths, offsets and overlaps. Under java those methods run as Java code, but for the natives.
func TestRoutines(t *testing.T) {
	const cipher, digest = "com.sun.crypto.provider.", "sun.security.provider."
	programs := map[string][]telltale{
		"Memory": {{"java.util.Arrays::fill", "vpbroadcastw", 8}, {"java.util.Arrays::hashCode", "vpmulld", 8}, {"java.lang.Object::clone", "vmovdqu", 8}},
		"Strings": {
			{"java.lang.String::indexOf", "vpcmpeqw", 8}, {"java.lang.StringUTF16::compress", "vpackuswb", 11},
			{"*::join", "0x6666666666666667", 11},
		},
		"Numbers": {
			{digest + "SHA::implCompress", "sha1rnds4", 8}, {digest + "SHA2::implCompress", "sha256rnds2", 8}, {digest + "SHA5::implCompress", "vpsrlq", 8},
			{digest + "MD5::implCompress", "-0x28955b88", 8}, {"java.math.BigInteger::multiplyToLen", "mulx", 8}, {"*::decodeBlock", "vpmaddwd", 17},
		},
		"Ciphers": {
			{cipher + "CounterMode::implCrypt", "vaesenc", 8}, {cipher + "CipherBlockChaining::implDecrypt", "vaesdec", 8},
			{cipher + "GHASH::processBlocks", "vpclmulqdq", 8}, {cipher + "ChaCha20Cipher::*20Block", "vpslld", 11},
			{cipher + "Poly1305::process*", "0x3ffffff", 11},
		},
	}
	hasAll := amd64.AskFeatures().Has(amd64.HasAVX2 | amd64.HasBMI2 | amd64.HasAES | amd64.HasSHA)
	for _, j := range jdktest.All(t) {
		t.Run(fmt.Sprint("jdk", j.Release), func(t *testing.T) {
			t.Parallel()
			s := newShell(t, j)
			s.must(os.CopyFS(s.dir, os.DirFS("../testdata/routines")))
			sources, err := filepath.Glob(filepath.Join(s.dir, "*.java"))
			s.must(err)
			s.tool("javac", append(sources, "-J-XX:TieredStopAtLevel=1", "-XDignore.symbol.file")...)
			for program, telltales := range programs {
				t.Run(program, func(t *testing.T) { testRoutines(s.in(t), j.Release, program, telltales, hasAll) })
			}
		})
	}
}

func testRoutines(s shell, release jdk.Release, program string, telltales []telltale, hasAll bool) {
	want := s.java("-Xmx256m", "-XX:TieredStopAtLevel=1", program)
	if want.status != 0 {
		s.Fatalf("the program is broken: %+v", want)
	}
	args := []string{"-Xmx256m", "-Xcomp"}
	for _, sign := range telltales {
		args = append(args, "-XX:CompileCommand=print,"+sign.method)
	}
	got := s.gojava(append(args, program)...)
	var output, assembly strings.Builder
	for line := range strings.Lines(got.stdout) {
		if strings.HasPrefix(line, " ") {
			assembly.WriteString(line)
		} else {
			output.WriteString(line)
		}
	}
	got.stdout = output.String()
	s.expect(got, want, false)
	for _, sign := range telltales {
		if hasAll && release >= sign.since && !strings.Contains(assembly.String(), sign.instruction) {
			s.Errorf("%s has no %s", sign.method, sign.instruction)
		}
	}
}
