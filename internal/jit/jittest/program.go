// Package jittest writes random Java programs, for comparing one way of running them with another.
//
// A program calls each of its methods some hundreds of times and prints a digest of the results,
// of the exceptions with their stack traces, and of the fields. It always ends: loops are counted,
// and a method calls only earlier ones.
package jittest

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// prelude is the fixed part of the class: its fields, its helpers and main.
//
//go:embed prelude.txt
var prelude string

// mostCost limits how many statements one call of a method may run.
const mostCost = 1500

// A typ is a Java type.
type typ string

const (
	boolean typ = "boolean"
	byteT   typ = "byte"
	char    typ = "char"
	short   typ = "short"
	intT    typ = "int"
	long    typ = "long"
	float   typ = "float"
	double  typ = "double"
	node    typ = "Node"
	object  typ = "Object"
)

type variable struct {
	name    string
	typ     typ
	counter bool // Only its loop may assign it.
}

type method struct {
	name       string
	result     typ
	parameters []variable
	cost       int
}

type generator struct {
	*rand.Rand
	out     strings.Builder
	methods []method
	names   int

	// Of the method being written.
	method
	locals []variable
	loops  []string // The labels of those around the current statement.
	turns  int      // How often that statement may run in one call.
}

// Program returns the source of the class Main, which the seed determines.
func Program(seed uint64, methods int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.out.WriteString(prelude)
	for range methods {
		g.writeMethod()
	}
	g.line("static final int METHODS = %d;", methods)
	for i, m := range g.methods {
		g.line("static long call%d() { return bits(%s); }", i, g.callWith(m, func(t typ) string { return "next" + t.title() + "()" }))
	}
	g.line("static long call(int method) { switch (method) {")
	for i := range g.methods {
		g.line("case %d: return call%[1]d();", i)
	}
	g.line("} return 0; }\n}")
	return g.out.String()
}

func (t typ) title() string { return strings.ToUpper(string(t[:1])) + string(t[1:]) }

func (t typ) isNumber() bool { return t != boolean && t != node && t != object }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.out, format+"\n", args...) }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) anyType() typ {
	return pick(g, intT, intT, intT, intT, long, long, double, double, float, node, node, object, boolean, byteT, char, short)
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// writeMethod writes one small enough to be inlined, or one with more values than there are registers.
func (g *generator) writeMethod() {
	g.method, g.turns = method{name: g.name("m"), result: g.anyType(), cost: 1}, 1
	var declarations []string
	for range g.IntN(6) {
		v := variable{name: g.name("p"), typ: g.anyType()}
		g.parameters, declarations = append(g.parameters, v), append(declarations, string(v.typ)+" "+v.name)
	}
	g.locals = slices.Clone(g.parameters)
	g.line("static %s%s %s(%s) {", pick(g, "", "", "", "", "", "synchronized "), g.result, g.method.name, strings.Join(declarations, ", "))
	size := pick(g, 0, 1, 1, 2, 4, 8, 12)
	for range g.IntN(2*size + 1) {
		g.declare()
	}
	for range size {
		g.statement(min(size, 3))
	}
	for _, v := range g.locals {
		if size > 1 && g.oneIn(2) {
			g.line("mix(bits(%s));", v.name)
		}
	}
	g.line("return %s;\n}", g.expression(g.result, 2))
	g.methods = append(g.methods, g.method)
}

func (g *generator) declare() {
	v := variable{name: g.name("v"), typ: g.anyType()}
	g.line("%s %s = %s;", v.typ, v.name, g.expression(v.typ, g.IntN(3)))
	g.locals = append(g.locals, v)
}

func (g *generator) block(depth int) {
	outer := len(g.locals)
	g.line("{")
	for range 1 + g.IntN(3) {
		g.statement(depth - 1)
	}
	g.line("}")
	g.locals = g.locals[:outer]
}

func (g *generator) statement(depth int) {
	g.cost += g.turns
	if depth <= 0 || g.oneIn(3) {
		g.simpleStatement()
		return
	}
	switch g.IntN(10) {
	case 0, 1, 2:
		g.line("if (%s)", g.expression(boolean, 2))
		g.block(depth)
		if g.oneIn(2) {
			g.line("else")
			g.block(depth)
		}
	case 3, 4, 5:
		g.loop(depth)
	case 6:
		g.switchStatement(depth)
	case 7:
		g.line("synchronized (%s)", g.expression(node, 0))
		g.block(depth)
	default:
		g.line("try")
		g.block(depth)
		catches := !g.oneIn(4)
		if catches {
			g.line("catch (%s %s) { note(%[2]s);", pick(g, "RuntimeException", "RuntimeException", "NullPointerException"), g.name("e"))
			g.block(depth)
			g.line("}")
		}
		if !catches || g.oneIn(4) {
			g.line("finally")
			g.block(1)
		}
	}
}

func (g *generator) simpleStatement() {
	switch t, choice := g.anyType(), g.IntN(24); {
	case choice < 3:
		g.declare()
	case choice < 6 && len(g.loops) > 0:
		g.line("if (%s) %s %s;", g.expression(boolean, 1), pick(g, "break", "continue"), pick(g, g.loops...))
	case choice == 6:
		g.line("if (%s && rarely()) return %s;", g.expression(boolean, 1), g.expression(g.result, 1))
	case choice == 7:
		g.line("if (rarely()) throw new IllegalStateException();")
	case choice == 8:
		array := g.array(t)
		g.line("System.arraycopy(%s, %s, %s, %s, %s);", array, g.index(), pick(g, array, g.array(t)), g.index(), g.index())
	case choice < 12:
		g.line("mix(bits(%s));", g.expression(t, 3))
	case choice < 16 && t.isNumber():
		g.line("%s %s= %s;", g.place(t, 1), pick(g, "+", "-", "*"), g.expression(t, 2))
	default:
		g.line("%s = %s;", g.place(t, 1), g.expression(t, 3))
	}
}

func (g *generator) loop(depth int) {
	label, i, n := g.name("loop"), g.name("i"), pick(g, 1, 2, 3, 8, 20)
	if g.turns*n > mostCost/8 {
		n = 1
	}
	outer := len(g.locals)
	g.locals, g.loops, g.turns = append(g.locals, variable{i, intT, true}), append(g.loops, label), g.turns*n
	switch g.IntN(4) {
	case 0:
		g.line("{ int %s = 0; %s: do", i, label)
		g.block(depth)
		g.line("while (++%s < %d && %s); }", i, n, g.expression(boolean, 1))
	case 1:
		g.line("%s: for (int %s = %d; --%[2]s >= 0 || false && %[4]s;)", label, i, n, g.expression(boolean, 0))
		g.block(depth)
	default:
		g.line("%s: for (int %s = 0; %[2]s < %d; %[2]s++)", label, i, n)
		g.block(depth)
	}
	g.locals, g.loops, g.turns = g.locals[:outer], g.loops[:len(g.loops)-1], g.turns/n
}

func (g *generator) switchStatement(depth int) {
	step, first := pick(g, 1, 1, 1000), g.IntN(5)-2
	g.line("switch (%s %% 9 * %d) {", g.expression(intT, 1), step)
	for key := range 2 + g.IntN(8) {
		g.line("case %d:", (first+key)*step)
		if !g.oneIn(4) {
			g.block(depth - 1)
		}
		if !g.oneIn(4) {
			g.line("break;")
		}
	}
	g.line("default:")
	g.block(depth - 1)
	g.line("}")
}
