package jittest

import (
	"fmt"
	"slices"
	"strings"
)

// expression returns one that is of the type, and needs no parentheses.
func (g *generator) expression(t typ, depth int) string {
	if depth <= 0 {
		return g.leaf(t)
	}
	depth--
	switch g.IntN(16) {
	case 0, 1, 2:
		return g.place(t, depth)
	case 3:
		return g.fill("({boolean} ? {} : {})", t, depth)
	case 4:
		return "(" + g.place(t, depth) + " = " + g.expression(t, depth) + ")"
	case 5, 6:
		affordable := slices.DeleteFunc(slices.Clone(g.methods), func(m method) bool {
			return m.result != t || g.cost+m.cost*g.turns > mostCost
		})
		if len(affordable) > 0 {
			m := pick(g, affordable...)
			g.cost += m.cost * g.turns
			return g.callWith(m, func(t typ) string { return g.expression(t, depth) })
		}
	}
	return g.fill(g.form(t), t, depth)
}

func (g *generator) callWith(m method, argument func(typ) string) string {
	var arguments []string
	for _, p := range m.parameters {
		arguments = append(arguments, argument(p.typ))
	}
	return m.name + "(" + strings.Join(arguments, ", ") + ")"
}

// fill replaces each {type} in a form with an expression, and {} with one of the form's own type.
func (g *generator) fill(form string, t typ, depth int) string {
	before, rest, found := strings.Cut(form, "{")
	if !found {
		return form
	}
	wanted, rest, _ := strings.Cut(rest, "}")
	if wanted == "" {
		wanted = string(t)
	}
	return before + g.expression(typ(wanted), depth) + g.fill(rest, t, depth)
}

func (g *generator) form(t typ) string {
	number := string(pick(g, intT, intT, intT, long, long, float, double, double, byteT, char, short))
	cast := "((" + string(t) + ") {" + number + "})"
	switch t {
	case boolean:
		comparison := "({" + number + "} " + pick(g, "<", "<=", "==", "!=", ">", ">=") + " {" + number + "})"
		return pick(g, comparison, comparison, comparison, "(!{})", "({} && {})", "({} || {})", "({} ^ {})",
			"({Object} == {Object})", "({Object} != null)", "({Object}.getClass() == Leaf.class)", "{Object}.equals({Object})",
			"({Object} instanceof "+pick(g, "Node", "Branch", "Leaf", "Deep", "Marked", "Node[]", "int[]", "String")+")",
			"Marked.class.isInstance({Object})", "COUNTER.compareAndSet({int}, {int})", "HOLDER.compareAndSet({Object}, {Object})")
	case intT, long:
		box := map[typ]string{intT: "Integer", long: "Long"}[t]
		arithmetic := "({} " + pick(g, "+", "+", "-", "*", "&", "|", "^") + " {})"
		divisor := pick(g, g.constant(t), g.constant(t), "({} | 1)", g.seldom("{}", "({} | 64)"))
		return pick(g, arithmetic, arithmetic, arithmetic, arithmetic, cast, cast, "(- {})", "(~{})",
			"({} "+pick(g, "/", "%")+" "+divisor+")", "({} "+pick(g, "<<", ">>", ">>>")+" {int})", "(("+string(t)+") "+g.intForm()+")",
			pick(g, "Math.min({}, {})", "Math.max({}, {})", "Math.abs({})", box+".rotateLeft({}, {int})", box+".reverseBytes({})"))
	case float, double:
		arithmetic := "({} " + pick(g, "+", "-", "*", "/") + " {})"
		library := map[typ]string{float: "Float.intBitsToFloat({int})", double: "Double.longBitsToDouble({long})"}[t]
		return pick(g, arithmetic, arithmetic, arithmetic, cast, cast, "(- {})", pick(g, "({} % 7)", library,
			"Math.abs({})", "Math.min({}, {})", "Math.max({}, {})", "(("+string(t)+") "+pick(g, "Math.sqrt", "Math.floor", "Math.ceil", "Math.rint")+"({double}))"))
	case node:
		return pick(g, "((Node) new Leaf({int}))", "((Node) new Branch({}, {double}))", "new Node()", "((Node) new Deep())",
			"{}.next()", "{}.next()", "asNode({Object})", g.seldom("((Node) {Object})", g.seldom("((Node) (Marked) {})", "{}.copy()")))
	case object:
		return "((Object) " + pick(g, "{Node}", "{Node}", "{Node}", "{Node}", "Integer.valueOf({int})", `("s" + {byte})`,
			"new int[{byte} + 120]", "new Node[{int} & 3]", "new long[2][{int} & 3]", "ints.clone()") + ")"
	}
	return cast
}

// seldom chooses the first now and then. It is for what may throw, after which little else runs.
func (g *generator) seldom(risky, safe string) string {
	if g.oneIn(12) {
		return risky
	}
	return safe
}

// intForm returns a call that gives an int.
func (g *generator) intForm() string {
	counts := pick(g, "bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "signum")
	return pick(g, "{Node}.weigh({int})", "{Node}.weigh({int})", "LEAF.weigh({int})", "((Shape) {Node}).sides()",
		"adder({int}).applyAsInt({int})", "OPERATORS[{int} & 3].applyAsInt({int})", "Integer."+counts+"({int})", "Long."+counts+"({long})",
		"Long.compare({long}, {long})", "Double.compare({double}, {double})", "Float.floatToIntBits({float})",
		"COUNTER.getAndAdd({int})", "TEXT.charAt({int} & 7)", g.array(g.anyType())+".length", "depth({int} & 7)")
}

func (g *generator) leaf(t typ) string {
	if name := g.local(t, false); name != "" && !g.oneIn(4) {
		return name
	}
	if g.oneIn(3) {
		return "a" + t.title()
	}
	return g.constant(t)
}

// local returns the name of one of the type, or nothing.
func (g *generator) local(t typ, toAssign bool) string {
	suitable := slices.DeleteFunc(slices.Clone(g.locals), func(v variable) bool { return v.typ != t || toAssign && v.counter })
	if len(suitable) == 0 {
		return ""
	}
	return pick(g, suitable...).name
}

func (g *generator) constant(t typ) string {
	small := fmt.Sprint(g.IntN(40) - 8)
	var text string
	switch t {
	case boolean:
		return pick(g, "aBoolean", "aBoolean", "true", "false")
	case node, object:
		text = pick(g, "LEAF", "aNode", "nextNode()")
	case long:
		text = pick(g, small, small, "1", "-1", "Long.MIN_VALUE", "Long.MAX_VALUE", fmt.Sprint("1L << ", g.IntN(64)),
			fmt.Sprint(int64(g.Uint64())>>g.IntN(64), "L"))
	case float, double:
		text = pick(g, small, small, "0.5", "-0.0", "1e10", "-3e19", "Double.NaN", fmt.Sprint(g.NormFloat64()))
	default:
		text = pick(g, small, small, "1", "-1", "Integer.MIN_VALUE", "Integer.MAX_VALUE", fmt.Sprint("1 << ", g.IntN(32)),
			fmt.Sprint(int32(g.Uint32())>>g.IntN(32)))
	}
	return "((" + string(t) + ") (" + text + "))"
}

// place returns something that can be assigned.
func (g *generator) place(t typ, depth int) string {
	if name := g.local(t, true); name != "" && g.oneIn(2) {
		return name
	}
	switch g.IntN(8) {
	case 0:
		return "a" + t.title()
	case 1:
		return pick(g, "volatile", "aNode.volatile") + t.title()
	case 2, 3, 4:
		return g.expression(node, depth) + ".own" + t.title()
	}
	return g.array(t) + "[" + g.index() + "]"
}

func (g *generator) array(t typ) string {
	name := strings.ToLower(string(t)) + "s"
	if t == object {
		return g.seldom("OBJECTS", name) // That one takes only nodes.
	}
	return pick(g, name, name, strings.ToUpper(name), "aNode."+name)
}

// index returns one that is seldom out of bounds.
func (g *generator) index() string {
	if g.oneIn(4) {
		return fmt.Sprint(g.IntN(10))
	}
	if g.oneIn(100) {
		return "(" + g.leaf(intT) + " % 26)"
	}
	return fmt.Sprintf("(%s & 7) + %d", g.leaf(intT), g.IntN(3))
}
