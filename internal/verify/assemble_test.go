package verify

import (
	"strconv"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/jdk/jdktest"
)

var shortNames = strings.NewReplacer("Object", "java/lang/Object", "String", "java/lang/String",
	"Throwable", "java/lang/Throwable", "Runnable", "java/lang/Runnable")

// assemble makes class T, which extends p/Base and has a field "own", with one method. Head is the
// method's name and descriptor; it is static if it is named f. Source is instructions with commas
// between, and these: "x:" for a label, "frame locals / stack", "catch start end target [class]",
// "limits stack locals" and "raw bytes".
func assemble(t testing.TB, major uint16, head, source string) []byte {
	t.Helper()
	class := writer.New("T", "p/Base")
	class.Major = major
	class.Field(0, "own", "I")
	name, descriptor, _ := strings.Cut(shortNames.Replace(head), "(")
	flags := classfile.Public
	if name == "f" {
		flags |= classfile.Static
	}
	code := class.Method(flags, name, "("+descriptor).Code(6, 6)
	for line := range strings.SplitSeq(shortNames.Replace(source), ", ") {
		assembleLine(t, &class.Pool, code, strings.Fields(line))
	}
	return mustBytes(t, class)
}

func mustBytes(t testing.TB, class *writer.Class) []byte {
	t.Helper()
	data, err := class.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func assembleLine(t testing.TB, pool *writer.Pool, code *writer.Code, words []string) {
	t.Helper()
	number := func(s string) int {
		n, err := strconv.ParseInt(s, 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		return int(n)
	}
	if label, ok := strings.CutSuffix(words[0], ":"); ok {
		code.Mark(writer.Label(label))
		if words = words[1:]; len(words) == 0 {
			return
		}
	}
	switch args := words[1:]; words[0] {
	case "frame":
		locals, stack, _ := strings.Cut(strings.Join(args, " ")+" ", "/ ")
		code.Frame(locals, stack)
	case "catch":
		code.Catch(writer.Label(args[0]), writer.Label(args[1]), writer.Label(args[2]), strings.Join(args[3:], ""))
	case "limits":
		code.MaxStack, code.MaxLocals = number(args[0]), number(args[1])
	case "raw":
		for _, b := range args {
			code.Raw(byte(number(b)))
		}
	case "stackmap":
		var table []byte
		for _, b := range args {
			table = append(table, byte(number(b)))
		}
		code.Attributes = append(code.Attributes, writer.Attribute{Name: "StackMapTable", Contents: table})
	case "switch":
		var cases []writer.Case
		for i := 1; i < len(args); i += 2 {
			cases = append(cases, writer.Case{Key: int32(number(args[i])), To: writer.Label(args[i+1])})
		}
		code.Switch(writer.Label(args[0]), cases...)
	default:
		assembleInstruction(pool, code, opcodeNamed(t, words[0]), args, number)
	}
}

func assembleInstruction(pool *writer.Pool, code *writer.Code, op classfile.Opcode, args []string, number func(string) int) {
	switch mnemonic := op.String(); {
	case len(args) == 0:
		code.Op(op)
	case strings.HasPrefix(mnemonic, "invoke"):
		code.Invoke(op, args[0], args[1], args[2])
	case len(args) == 3:
		code.Field(op, args[0], args[1], args[2])
	case strings.HasPrefix(mnemonic, "if"), strings.HasPrefix(mnemonic, "goto"), isJsr(op):
		code.Jump(op, writer.Label(args[0]))
	case op == classfile.OpLdcW, op == classfile.OpLdc2W:
		code.Constant(op, pool.String(args[0]))
	case op >= classfile.OpNew:
		code.Type(op, args[0])
	default:
		code.Local(op, number(args[0]))
	}
}

func opcodeNamed(t testing.TB, mnemonic string) classfile.Opcode {
	t.Helper()
	for op := range classfile.OpJsrW + 1 {
		if op.String() == mnemonic {
			return op
		}
	}
	t.Fatalf("no instruction is called %q", mnemonic)
	return 0
}

// helpers returns the classes that the rules mention, superclasses first. There is none called Absent.
func helpers() []*writer.Class {
	base := writer.New("p/Base", classfile.ObjectClass)
	base.Field(classfile.Protected, "guarded", "I")
	base.Method(classfile.Protected|classfile.Native, "act", "()V")
	base.Method(classfile.Protected, "<init>", "()V").Code(1, 1).Op(classfile.OpAconstNull, classfile.OpAthrow)
	face := writer.New("Face", classfile.ObjectClass)
	face.Flags = classfile.Public | classfile.Interface | classfile.Abstract
	return []*writer.Class{base, face, writer.New("Parent", classfile.ObjectClass), writer.New("Child", "Parent"), writer.New("Sibling", "Parent")}
}

// newWorld returns a JDK's library together with the helpers.
func newWorld(t testing.TB, release int) *world {
	t.Helper()
	w, _ := openLibrary(t, jdktest.Release(t, release))
	for _, helper := range helpers() {
		c, err := w.define(mustBytes(t, helper))
		if err != nil {
			t.Fatal(err)
		}
		w.classes[helper.Name] = c
	}
	return w
}
