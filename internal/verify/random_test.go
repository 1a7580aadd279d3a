package verify

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/jdk"
)

// statements leave the stack as they found it, so that a fair share of random programs is valid.
// Each # becomes a local variable, each $ a label in the same routine, and each & a subroutine.
var statements = []string{
	"iconst_0, ifeq $", "iconst_0, ifeq $", "iconst_0, ifeq $", "goto $", "jsr &", "jsr &", "aconst_null, athrow",
	"iconst_0, istore #", "lconst_0, lstore #", "aconst_null, astore #", "aload #, astore #", "aload #, pop",
	"aconst_null, checkcast Child, astore #", "aconst_null, checkcast Sibling, astore #", "aconst_null, checkcast Face, astore #",
	"aconst_null, checkcast [LChild;, astore #", "aconst_null, checkcast [[I, astore #", "aconst_null, checkcast [LFace;, astore #",
	"aload #, putstatic T x LParent;", "aload #, putstatic T x [LObject;", "aload #, putstatic T x LFace;",
	"new Object, astore #", "new Object, dup, astore #, invokespecial Object <init> ()V", "nop", "nop",
}

// randomProgram returns a main routine and two subroutines, with a handler in one of them.
func randomProgram(random *rand.Rand) string {
	const routines, length = 3, 4
	var b strings.Builder
	guarded, start := random.IntN(routines), random.IntN(length)
	fmt.Fprintf(&b, "limits 4 7, catch r%[1]d.%[2]d r%[1]d.%[3]d h, ", guarded, start, start+1+random.IntN(length-start))
	for r := range routines {
		if r > 0 {
			fmt.Fprintf(&b, "s%d: astore %d, ", r, 4+r)
		}
		for i := range length {
			fmt.Fprintf(&b, "r%d.%d: ", r, i)
			for _, c := range statements[random.IntN(len(statements))] {
				switch c {
				case '#':
					fmt.Fprint(&b, random.IntN(3))
				case '$':
					fmt.Fprintf(&b, "r%d.%d", r*min(1, random.IntN(8)), random.IntN(length+1))
				case '&':
					fmt.Fprintf(&b, "s%d", min(routines-1, r+1+random.IntN(2)))
				default:
					b.WriteRune(c)
				}
			}
			b.WriteString(", ")
		}
		fmt.Fprintf(&b, "r%d.%d: %s, ", r, length, [routines]string{"return", "ret 5", "ret 6"}[r])
	}
	fmt.Fprintf(&b, "h: pop, goto r%d.%d", guarded, random.IntN(length+1))
	return b.String()
}

func TestRandomOldCodeGetsJavasVerdict(t *testing.T) {
	onMainReleases(t, func(t *testing.T, j jdk.JDK) {
		random := rand.New(rand.NewPCG(3, 4))
		programs, files := make([]string, *mutations), make([][]byte, *mutations)
		for i := range programs {
			programs[i] = randomProgram(random)
			files[i] = assemble(t, classfile.Java5, "f(LChild;LSibling;LParent;)V", programs[i])
		}
		w, valid := newWorld(t, j.Release), 0
		for i, want := range linkWithJava(t, j, files) {
			if strings.Contains(want.result, "Illegal class file encountered") {
				continue // It verified, but HotSpot's collector cannot map its frames.
			}
			got := w.outcome(files[i])
			if verdict(got) != verdict(want) || *wording && got != want && got.result == "ok" {
				t.Errorf("%s:\n got %v\nwant %v", programs[i], got, want)
			}
			if got.result == "ok" {
				valid++
			}
		}
		if valid < len(files)/10 {
			t.Errorf("only %d of %d programs are valid", valid, len(files))
		}
	})
}
