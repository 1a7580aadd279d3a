package jittest

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

//go:embed objects.txt
var objectsPrelude string

// objectForms are the ways to write each {name} in a form. Those of an expression start with one that ends the recursion.
var objectForms = map[string][]string{
	"c": {"c0", "c1", "c2"},
	"int": {
		"x", "x", "y", "(x >> 9)", "3", "(x & 255)", "({int} + {int})", "({int} * 31)", "{cell}.n", "{cell}.n", "{cell}.weigh()", "{cell}.add({int})",
		"{cell}.small", "(int) {cell}.wide", "number({any})", "sum({int}, {int})", "sum({int}, y, {int})", "(int) box", "shorts[{index}]",
		"adder({cell}).applyAsInt({int})", "Optional.of({cell}).map(v -> v.n).orElse(0)", "pair.length", "{cell}.shared++",
	},
	"cell": {
		"{c}", "{c}", "{c}", "{c}", "{c}", "{c}", "{c}.next", "{cell}.next", "new Cell({int})", "new Cell({int})", "new Cell({cell}, {any})",
		"new Heavy({int})", "{cell}.plus({cell})", "either({test}, {cell}, {cell})", "({late} ? old : {cell})",
	},
	"any": {
		"{c}", "{cell}", "{cell}", "{cell}.any", "any", "box", "total", "pair", "shorts", "pair[{index}]", "(Object) null", "Integer.valueOf({int})",
		"Long.valueOf({int})",
	},
	"index": {"0", "0", "1", "1", "1", "({late} ? 2 : 0)", "({rare} ? x & 1 : 1)"},
	"late":  {"(lateness > 0 && (x & 12) == 0)", "(lateness > 2 && (x & 48) == 0)", "(lateness > 4 && (x & 3) == 0)"},
	"rare":  {"((x & 0x3F0) == 0)", "((x & 0x1F000) == 0)", "((x + y & 15) == 0)", "{late}"},
	"test": {
		"((x & 1) == 0)", "((x & 64) == 0)", "((y & 2) == 0)", "{rare}", "{late}", "({int} > {int})", "({cell} == {cell})",
		"((Object) {any} == (Object) {any})", "((Object) box == (Object) {any})", "(total == Long.valueOf({int}))", "(kept == (Object) (x & 129))",
		"((Object) {any} instanceof Cell)", "({cell}.getClass() == Heavy.class)", "{cell}.flag",
	},
	"escape": {"kept = {any};", "kept = x & 129;", "old = {cell};", "old.next = {cell};", "inspect({any}, {any});", "inspect({c}, {c});", "if (x != 1) return {any};"},
	"statement": {
		"y += {int};", "mix({int});", "{c} = {cell};", "{c} = {cell};", "{c} = new Cell({int});", "{cell}.n = {int};", "{c}.n++;", "{cell}.next = {cell};",
		"{cell}.any = {any};", "any = {any};", "box = (int) {int};", "box++;", "total += {int};", "pair[{index}] = {any};", "shorts[{index}] += {int};",
		"pair = new Object[] { {any}, {any} };", "{cell}.small += {int};", "{c}.wide -= (long) {int} << 20;", "{c}.flag = {test};",
		"old.n = {int};", "old.n = 0;", "old.add({int}); old.add(y);", "synchronized (old) { old.add(x); }", "{c}.any = null;", "{c}.wide = 0;",
		"{c}.real += {c}.single = {int};", "if ({rare}) { {escape} }", "if ({late}) { {escape} }", "if ({late}) inspect({c}, {any});",
		"if ({test}) { {escape} }", "if ({late}) y += ((Heavy) {cell}).letter;", "if ({late}) pair = new Cell[2];",
		"if ({test}) { {block} }", "if ({test}) { {block} } else { {block} }", "if ({test}) {c} = new Cell({int}); else { {block} }",
		"for (int i# = x & 3; i# > 0; i#--) { {block} }", "for (int i# = 0; i# < 3; i#++) { {block} if ({test}) continue; {block} if ({rare}) break; }",
		"for (Cursor i# = new Cursor({cell}, {cell}); i#.hasNext();) { y += i#.next().n; {block} }",
		"synchronized ({cell}) { {block} }", "synchronized ({c}) { {block} } synchronized ({c}) { {block} }", "{c}.add(x); {c}.add({c}.add(y));",
		"try { {block} {c} = {cell}.check({int}); {block} } catch (IllegalStateException e#) { {block} }",
		"try { {cell}.checkLocked({int}); } catch (IllegalStateException e#) { {block} }", "try { {block} } finally { y += {int}; }",
		"switch (x >> 3 & 3) { case 0: {block} break; case 1: {block} case 2: {block} }",
	},
	"block": {"{statement}", "{statement} {statement}", "{statement} {statement} {statement}"},
}

// ObjectProgram is like [Program], for escape analysis. Its methods make objects, boxes and arrays, link and lock them,
// and let them escape on some paths. They run often enough to be optimised, and take their rarest paths only after that.
func ObjectProgram(seed uint64, methods int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.out.WriteString(objectsPrelude)
	for i := range methods {
		g.line("static Object m%d(int x) {", i)
		g.line("int y = x >> 4; Cell c0 = new Cell(x), c1 = new Cell(y), c2 = %s;", pick(g, "new Cell(c0, c1)", "new Heavy(x)", "c0", "old"))
		g.line("Integer box = x & 255; Long total = 0L; Object any = null; Object[] pair = {c1, box}; short[] shorts = new short[2];")
		for range 1 + g.IntN(6) {
			g.line("%s", g.expand("{statement}", 5))
		}
		g.line("%s\n}", g.expand("mix(y + {int} + {c}.n); if ({late}) inspect({c}, {any}); return {rare} ? {any} : null;", 2))
	}
	g.line("static final int METHODS = %d;", methods)
	g.line("static Object call(int method, int x) { switch (method) {")
	for i := range methods {
		g.line("case %d: return m%[1]d(x);", i)
	}
	g.line("} return null; }\n}")
	return g.out.String()
}

// expand replaces each {name} in a form with one of its objectForms, and each # with a number that is the form's own.
func (g *generator) expand(form string, depth int) string {
	g.names++
	rest := strings.ReplaceAll(form, "#", fmt.Sprint(g.names))
	var out strings.Builder
	for {
		before, after, found := strings.Cut(rest, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name, afterName, _ := strings.Cut(after, "}")
		forms := objectForms[name]
		if forms == nil { // The brace is Java's.
			out.WriteByte('{')
			rest = after
			continue
		}
		if depth <= 0 && name != "c" {
			forms = forms[:1]
		}
		out.WriteString(g.expand(pick(g, forms...), depth-1))
		rest = afterName
	}
}
