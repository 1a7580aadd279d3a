package jittest

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed loops.txt
var loopsPrelude string

// These are the LENGTH of the prelude's arrays, and the largest offset that it chooses without erring.
const arrayLength, largestOffset = 160, 39

// A loopWriter writes methods that are one counted loop over the arrays a, b and c.
type loopWriter struct {
	*generator

	// Of the method being written.
	arrays    [3]typ
	position  string // The counter, less its shift, as an int.
	low, high int    // All indices are within bounds while the position is at least low, and below high.
	isPlain   bool   // It has only what vector instructions might do.
}

// Loops returns the source of a class Main whose methods are loops over arrays, which the seed determines.
//
// Each is called often enough to be optimised, then with arrays and offsets that overlap, and at last with
// bounds that are wrong or that make its counter wrap. Every turn accesses an array, so even those calls end.
func Loops(seed uint64, methods int) string {
	w := loopWriter{generator: &generator{Rand: rand.New(rand.NewPCG(seed, 1))}}
	w.out.WriteString(loopsPrelude)
	var calls, inspections strings.Builder
	for n := range methods {
		w.writeLoop(n)
		fmt.Fprintf(&calls, "case %d: choose(%d, %d); return loop%[1]d(", n, w.low, w.high)
		for _, t := range w.arrays {
			fmt.Fprintf(&calls, "any(%s), ", pool(t))
		}
		calls.WriteString("first, end, offset, shift, number(), fraction());\n")
		fmt.Fprintf(&inspections, "case %d: for (%s[] a : %s) mix(Arrays.hashCode(a)); break;\n", n, w.arrays[0], pool(w.arrays[0]))
	}
	w.line("static final int METHODS = %d;", methods)
	w.line("static long call(int method) { switch (method) {\n%s} return 0; }", &calls)
	w.line("static void inspect(int method) { switch (method) {\n%s} }\n}", &inspections)
	return w.out.String()
}

func pool(t typ) string { return strings.ToUpper(string(t)) + "S" }

func (w *loopWriter) numberType() typ {
	return pick(w.generator, byteT, byteT, char, short, intT, intT, intT, long, float, double)
}

func (w *loopWriter) writeLoop(n int) {
	t := w.numberType()
	w.arrays, w.low, w.high, w.isPlain = [3]typ{t, t, t}, 0, arrayLength, !w.oneIn(3)
	if w.oneIn(3) {
		w.arrays[2] = w.numberType()
	}
	total := pick(w.generator, t, t, intT, long)
	w.line("static long loop%d(%s[] a, %s[] b, %s[] c, int first, int end, int offset, int shift, long k, double x) {", n, t, t, w.arrays[2])
	w.line("%s total = (%[1]s) k; int other = first;", total)
	counter, first, end := intT, "first", "end"
	w.position = "i"
	switch w.IntN(8) {
	case 0:
		counter, w.position = long, "(int) i"
		w.line("long last = end + (k & 0);")
		end = "last"
	case 1, 2:
		first, end, w.position = "first + shift", "end + shift", "(i - shift)"
	}
	stride := 1
	if !w.isPlain {
		stride = pick(w.generator, 1, 1, 2, 3, 4, 7)
	}
	w.line("%s i;", counter)
	switch body := w.body(total); w.IntN(10) {
	case 0:
		w.line("i = %s; do { %s } while ((i += %d) < %s);", first, body, stride, end)
	case 1:
		w.line("for (i = %s; i <= %s - 1; i += %d) { %s }", first, end, stride, body)
	case 2:
		w.line("for (i = %s - 1; i >= %s; i -= %d) { %s }", end, first, stride, body)
	case 3:
		w.line("for (i = %s; i-- > %s;) { %s }", end, first, body)
	case 4:
		w.line("for (i = %s; i != %s; i++) { %s }", first, end, body)
	case 5:
		w.line("i = %s; for (int left = end - first; left > 0; left--, i++) { %s }", first, body)
	default:
		w.line("for (i = %s; i < %s; i += %d) { %s }", first, end, stride, body)
	}
	w.line("return Double.doubleToLongBits(total) + (long) total + i * 31 + other;\n}")
}

func (w *loopWriter) body(total typ) string {
	var out strings.Builder
	if !w.isPlain && w.oneIn(3) {
		fmt.Fprintf(&out, "if (%s == %s) break;", w.element(2), pick(w.generator, "c[offset + 50]", "77", w.element(1)))
	}
	for n := range pick(w.generator, 1, 1, 1, 2, 3) {
		t := w.arrays[0]
		switch choice := w.IntN(10); {
		case choice < 2:
			fmt.Fprintf(&out, "total %s= %s;", pick(w.generator, operators(total)...), w.operand(total, n == 0))
		case choice == 2:
			fmt.Fprintf(&out, "total = (%s) Math.%s(total, %s);", total, pick(w.generator, "min", "max"), w.operand(total, n == 0))
		case choice < 6 && n > 0 && !w.isPlain:
			out.WriteString(pick(w.generator,
				"other += 2;", "field++;", "field = i > other ? field : offset;", "if (total == 77) break;",
				"if (k < 0) a[offset]++;", "for (int j = 0; j < 3; j++) total += "+w.element(2)+";",
				"try { total += b["+w.position+" + 3]; } catch (ArrayIndexOutOfBoundsException e) { other++; }",
			))
		default:
			fmt.Fprintf(&out, "%s %s= %s;", w.element(w.IntN(2)), pick(w.generator, "", "", "+", operators(t)[0]), w.operand(t, false))
		}
	}
	return out.String()
}

func operators(t typ) []string {
	if t == float || t == double {
		return []string{"*", "+", "-", "/"}
	}
	return []string{"^", "+", "+", "-", "*", "&", "|"}
}

// operand returns an expression of a type, which on request is sure to access an array.
func (w *loopWriter) operand(t typ, accesses bool) string {
	value := w.value(t, w.IntN(3))
	if accesses {
		value = w.element(2) + " + " + value
	}
	return fmt.Sprintf("(%s) (%s)", t, value)
}

func (w *loopWriter) value(t typ, depth int) string {
	isInteger := t != float && t != double
	if depth == 0 {
		leaves := []string{w.element(w.IntN(3)), w.element(w.IntN(3)), w.element(2), pick(w.generator, "k", "k", "x", "3", "255", "i")}
		if !w.isPlain && w.oneIn(3) {
			leaves = []string{"field", "b[offset]", "TEXT.charAt(" + w.index() + ")", "c[check(" + w.index() + ", c.length)]"}
		}
		return fmt.Sprintf("(%s) %s", t, pick(w.generator, leaves...))
	}
	x, y := w.value(t, depth-1), w.value(t, w.IntN(depth))
	switch choice := w.IntN(14); {
	case choice < 3 && isInteger:
		return fmt.Sprintf("(%s %s %s)", x, pick(w.generator, "<<", ">>", ">>>"), pick(w.generator, "1", "7", "9", "17", "35", "offset"))
	case choice == 3:
		return fmt.Sprintf("%s(%s)", pick(w.generator, "Math.abs", "-"), x)
	case choice == 4 && isInteger:
		return fmt.Sprintf("Math.%s(%s, %s)", pick(w.generator, "min", "max"), x, y)
	case choice == 4:
		return fmt.Sprintf("(%s) Math.sqrt(%s)", t, x)
	case choice == 5:
		return fmt.Sprintf("(%s) (%s) %s", t, w.numberType(), x)
	case choice == 6:
		return fmt.Sprintf("(%s %s %s ? %s)", x, pick(w.generator, "<", "==", ">="), y, pick(w.generator, "1 : 0", "offset : 5"))
	}
	return fmt.Sprintf("(%s %s %s)", x, pick(w.generator, operators(t)...), y)
}

func (w *loopWriter) element(array int) string { return fmt.Sprintf("%c[%s]", 'a'+array, w.index()) }

func (w *loopWriter) index() string {
	k := pick(w.generator, 1, 1, 2, 5, 8, 33)
	switch choice := w.IntN(16); {
	case choice == 0:
		w.high = min(w.high, arrayLength-k)
		return fmt.Sprint(w.position, " + ", k)
	case choice == 1:
		w.low = max(w.low, k)
		return fmt.Sprint(w.position, " - ", k)
	case choice < 4:
		w.high = min(w.high, arrayLength-largestOffset)
		return w.position + " + offset"
	case choice == 4 && !w.isPlain:
		w.high = min(w.high, arrayLength/2)
		return w.position + " * 2 + 1"
	case choice == 5 && !w.isPlain:
		return "LENGTH - 1 - " + w.position
	}
	return w.position
}
