package ir

import (
	"fmt"
	"strings"

	"gojava/internal/classfile"
)

// Listing returns the instructions as they now are, one a line, and then the handlers. The pool is
// that of the method's class.
func (b *Body) Listing(pool *classfile.Pool) string {
	var out strings.Builder
	for i, info := range b.Info {
		fmt.Fprintf(&out, "%5d  %-5s %s\n", i, info.BCI, b.describe(i, pool))
	}
	for _, h := range b.Handlers {
		caught := "any"
		if h.CatchType != 0 {
			caught = constantName(pool, h.CatchType)
		}
		fmt.Fprintf(&out, "       catch %s from %s to %s -> %d\n", caught, h.Start, h.End, h.Target)
	}
	return out.String()
}

func (r Reg) String() string { return fmt.Sprintf("r%d", uint16(r)) }

func (b BCI) String() string {
	if b == NoBCI {
		return "@-"
	}
	return fmt.Sprintf("@%d", uint16(b))
}

func (b *Body) describe(i int, pool *classfile.Pool) string {
	in := b.Insns[i].Snapshot()
	text := strings.TrimSpace(in.Op.String() + " " + strings.Join(b.operands(i, in, pool), ", "))
	if r, ok := b.Writes(i); ok {
		text = fmt.Sprintf("%s = %s", r, text)
	}
	if in.Op.IsBranch() {
		text = fmt.Sprintf("%s -> %d", text, b.Target(i))
	}
	return text
}

func (b *Body) operands(i int, in Insn, pool *classfile.Pool) (operands []string) {
	add := func(format string, values ...any) { operands = append(operands, fmt.Sprintf(format, values...)) }
	if in.Op.IsMove() {
		pairs, n := in.Moves()
		for _, pair := range pairs[:n] {
			add("%s = %s", pair[0], pair[1])
		}
		return operands
	}
	b.Reads(i, func(r Reg) { add("%s", r) })
	switch info := b.Info[i]; {
	case info.Index != 0:
		add("%s", constantName(pool, info.Index))
	case !info.Op.HasImmediate():
	case info.Op.IsConditional():
		add("%d", in.Y)
	case info.Op.OperandKind() == classfile.Int:
		add("%d", in.X)
	default:
		add("%d", in.Wide())
	}
	switch {
	case in.Op.Family() == ArrayOps && in.X != 0:
		add("%+d", in.X)
	case in.Op == TableSwitch:
		add("from %d", in.X)
	}
	return operands
}

// constantName quotes whatever is not a plain name, so that no class file can write to the terminal.
func constantName(pool *classfile.Pool, i classfile.Index) string {
	var name string
	switch pool.Tag(i) {
	case classfile.TagString:
		return fmt.Sprintf("%q", classfile.ToUTF8(pool.String(i)))
	case classfile.TagClass:
		name = pool.ClassName(i)
	case classfile.TagFieldref:
		name = pool.Member(i).Class + "." + pool.Member(i).Name
	case classfile.TagMethodref, classfile.TagInterfaceMethodref:
		ref := pool.Member(i)
		name = ref.Class + "." + ref.Name + ref.Descriptor
	default:
		return fmt.Sprintf("#%d", i)
	}
	name = classfile.ToUTF8(name)
	if quoted := fmt.Sprintf("%q", name); len(quoted) != len(name)+2 {
		return quoted
	}
	return name
}
