// Package classtest turns text into bytecode, for tests that need what no compiler would write.
package classtest

import (
	"strconv"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
)

// Bytes returns a class's file.
func Bytes(t testing.TB, class *writer.Class) []byte {
	t.Helper()
	data, err := class.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Assemble appends instructions, which have commas between them. A member is written as its class,
// name and descriptor, after the word "interface" if its constant must be an InterfaceMethodref.
// Besides instructions there are "x:" for a label, "frame locals / stack", "catch start end target
// [class]", "limits stack locals", "switch default key target...", "raw bytes" and "stackmap bytes".
func Assemble(t testing.TB, pool *writer.Pool, code *writer.Code, source string) {
	t.Helper()
	a := assembler{t, pool, code}
	for line := range strings.SplitSeq(source, ", ") {
		words := strings.Fields(line)
		if label, ok := strings.CutSuffix(words[0], ":"); ok {
			code.Mark(writer.Label(label))
			words = words[1:]
		}
		if len(words) > 0 {
			a.statement(words[0], words[1:])
		}
	}
}

type assembler struct {
	testing.TB
	pool *writer.Pool
	code *writer.Code
}

func (a assembler) number(s string) int {
	n, err := strconv.ParseInt(s, 0, 32)
	if err != nil {
		a.Fatal(err)
	}
	return int(n)
}

func (a assembler) bytes(words []string) (b []byte) {
	for _, word := range words {
		b = append(b, byte(a.number(word)))
	}
	return b
}

func (a assembler) statement(verb string, args []string) {
	switch code := a.code; verb {
	case "frame":
		locals, stack, _ := strings.Cut(strings.Join(args, " ")+" ", "/ ")
		code.Frame(locals, stack)
	case "catch":
		code.Catch(writer.Label(args[0]), writer.Label(args[1]), writer.Label(args[2]), strings.Join(args[3:], ""))
	case "limits":
		code.MaxStack, code.MaxLocals = a.number(args[0]), a.number(args[1])
	case "raw":
		code.Raw(a.bytes(args)...)
	case "stackmap":
		code.Attributes = append(code.Attributes, writer.Attribute{Name: "StackMapTable", Contents: a.bytes(args)})
	case "switch":
		var cases []writer.Case
		for i := 1; i < len(args); i += 2 {
			cases = append(cases, writer.Case{Key: int32(a.number(args[i])), To: writer.Label(args[i+1])})
		}
		code.Switch(writer.Label(args[0]), cases...)
	default:
		a.instruction(a.opcode(verb), args)
	}
}

func (a assembler) instruction(op classfile.Opcode, args []string) {
	switch code, mnemonic := a.code, op.String(); {
	case len(args) == 0:
		code.Op(op)
	case args[0] == "interface":
		code.Constant(op, a.pool.Member(classfile.TagInterfaceMethodref, args[1], args[2], args[3]))
	case args[0] == "class":
		code.Type(op, args[1])
	case strings.HasPrefix(mnemonic, "invoke"):
		code.Invoke(op, args[0], args[1], args[2])
	case len(args) == 3:
		code.Field(op, args[0], args[1], args[2])
	case strings.HasPrefix(mnemonic, "if"), strings.HasPrefix(mnemonic, "goto"), strings.HasPrefix(mnemonic, "jsr"):
		code.Jump(op, writer.Label(args[0]))
	case op == classfile.OpLdcW, op == classfile.OpLdc2W:
		code.Constant(op, a.pool.String(args[0]))
	case op >= classfile.OpNew:
		code.Type(op, args[0])
	default:
		code.Local(op, a.number(args[0]))
	}
}

func (a assembler) opcode(mnemonic string) classfile.Opcode {
	for op := range classfile.OpJsrW + 1 {
		if op.String() == mnemonic {
			return op
		}
	}
	a.Fatalf("no instruction is called %q", mnemonic)
	return 0
}
