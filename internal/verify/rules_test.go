package verify

import (
	"regexp"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/throw"
)

// A rule is a method, with the start of what each driver says about it. Empty means that it is valid.
type rule struct{ name, head, code, checked, inferred string }

const (
	superInit  = "aload_0, invokespecial p/Base <init> ()V"
	newObject  = "new Object, dup, invokespecial Object <init> ()V"
	unsetLocal = "Accessing value from uninitialized register"
	noJsr      = "Bad instruction"
	noFrame    = "Expecting a stack"
)

var rules = []rule{
	{"arithmetic", "f(IJ)D", "iload_0, i2l, lload_1, ladd, iconst_1, lshl, l2d, dreturn", "", ""},
	{"null is no int", "f()I", "aconst_null, ineg, ireturn", badOperand, "Expecting to find integer"},
	{"two ints are no long", "f()J", "iconst_1, iconst_1, lreturn", badOperand, "Expecting to find long"},
	{"an int is no array", "f()I", "iconst_1, arraylength, ireturn", badOperand, "Expecting to find array"},
	{"an object is no array", "f(LObject;)I", "aload_0, arraylength, ireturn", badOperand + " in arraylength", "Expecting to find array"},
	{"underflow", "f()V", "pop, return", "Operand stack underflow", "Unable to pop"},
	{"overflow", "f()V", "limits 1 0, lconst_1, return", "Operand stack overflow", "Stack size too large"},
	{"pop splits a long", "f()V", "lconst_1, pop, return", badOperand, "Attempt to split"},
	{"pop2 splits a long", "f()V", "lconst_1, iconst_1, pop2, return", badOperand, "Attempt to split"},
	{"dup_x1 splits a long", "f()V", "lconst_1, iconst_1, dup_x1, return", badOperand, "Attempt to split"},
	{"dup2_x2 and swap keep the order", "f()J", "iconst_1, fconst_1, lconst_1, dup2_x2, pop2, swap, ineg, pop, fneg, pop, lreturn", "", ""},
	{"bytes are not ints", "f([B)I", "aload_0, iconst_0, iaload, ireturn", badOperand + " in iaload", "Expecting to find array of ints"},
	{"baload takes booleans", "f([Z)I", "aload_0, iconst_0, baload, ireturn", "", ""},
	{"ints are not references", "f([I)V", "aload_0, iconst_0, aconst_null, aastore, return", badOperand + " in aastore", "Expecting to find array of objects"},
	{"aaload gives the component", "f([[I)[I", "aload_0, iconst_0, aaload, areturn", "", ""},
	{"an element of null is null", "f()LString;", "aconst_null, iconst_0, aaload, areturn", "", ""},
	{"int[] is no Object[]", "f([I)[LObject;", "aload_0, areturn", "Bad return type", "Wrong return type"},
	{"int[][] is an Object[]", "f([[I)[LObject;", "aload_0, areturn", "", ""},
	{"an array is Cloneable", "f([I)Ljava/lang/Cloneable;", "aload_0, areturn", "", ""},
	{"an array is not Runnable", "f([LString;)LRunnable;", "aload_0, areturn", "Bad return type", "Wrong return type"},
	{"inference takes primitive arrays for interfaces", "f([I)LFace;", "aload_0, areturn", "Bad return type", ""},
	{"any object will do for an interface", "f(LAbsent;)LFace;", "aload_0, areturn", "", ""},
	{"a child is a parent", "f([LChild;)[LParent;", "aload_0, areturn", "", ""},
	{"a parent is no child", "f(LParent;)LChild;", "aload_0, areturn", "Bad return type", "Wrong return type"},
	{"equal names load nothing", "f(LAbsent;)LAbsent;", "aload_0, checkcast Absent, areturn", "", ""},
	{"a missing class is the loader's error", "f(LAbsent;)LParent;", "aload_0, areturn", "Absent", "Absent"},
	{"arguments are checked", "f(LChild;LObject;)V", "aload_0, aload_1, invokestatic T g (LParent;LSibling;)V, return", badOperand, "Incompatible argument"},
	{"the receiver is checked", "f(LObject;)I", "aload_0, invokevirtual String length ()I, ireturn", badOperand, "Incompatible object argument"},
	{"the holder of a field is checked", "f(LChild;)V", "aload_0, iconst_0, putfield T own I, return", badOperand + " in putfield", wrongHolder},
	{"a field's value is checked", "f(LParent;)V", "aload_0, putstatic T x LChild;, return", badOperand, wrongValue},
	{"only Throwables are thrown", "f()V", "ldc_w s, athrow", badOperand, "Can only throw"},
	{"a result is required", "f()I", "return", "Method expects a return value", "Wrong return type"},
	{"void has no result", "f()V", "iconst_1, ireturn", "Method does not expect", "Wrong return type"},

	{"an unset local", "f()I", "iload_0, ireturn", "Bad local variable type", "Accessing value from uninitialized register 0"},
	{"a local past the end", "f()V", "limits 2 1, lconst_1, lstore_0, return", "Local variable table overflow", "Illegal local variable number"},
	{"half of a long", "f(J)I", "iload_1, ireturn", "Bad local variable type", "Register 1 contains wrong type"},
	{"an overwritten long", "f(J)J", "iconst_1, istore_1, lload_0, lreturn", "Bad local variable type", "Register pair 0/1"},
	{"a wide local", "f()J", "limits 2 65535, lconst_1, lstore 65533, lload 65533, lreturn", "", ""},
	{"iinc needs an int", "f(F)V", "raw 0x84 0 1, return", "Bad local variable type", "Register 0 contains wrong type"},

	{"an unknown opcode", "f()V", "raw 0xfd, return", "Bad instruction", "Illegal instruction found at offset 0"},
	{"a truncated instruction", "f()V", "raw 0x11 0", "Bad instruction", "Code stops in the middle"},
	{"a jump into an operand", "f()V", "raw 0xa7 0 4 0x10 0xb1, return", noFrame, "Illegal target"},
	{"falling off the end", "f()V", "nop", "Control flow falls through", "Falling off the end"},
	{"ldc2_w of a string", "f()V", "ldc2_w s, return", "Illegal type at constant pool", "Illegal type in constant pool"},
	{"an index past the pool", "f()V", "raw 0xb2 9 9, return", "Illegal constant pool index 2313", "Illegal constant pool index"},
	{"newarray of no type", "f()V", "iconst_1, raw 0xbc 3, return", "Illegal newarray", "Bad type passed to newarray"},
	{"new of an array", "f()V", "new [I, return", "Illegal new instruction", "Illegal creation"},
	{"too many counts", "f()V", "iconst_1, iconst_1, multianewarray [I, raw 2, return", "Illegal dimension", "Illegal dimension"},
	{"256 dimensions", "f()V", "iconst_1, anewarray " + strings.Repeat("[", 255) + "I, return", "Illegal anewarray", "Array with too many"},
	{"a switch", "f(I)V", "iload_0, switch a 1 a 2 b, a: frame I /, return, b: frame /, return", "", ""},
	{"an unsorted switch", "f(I)V", "iload_0, switch a 2 a 1 a, a: frame I /, return", "Bad lookupswitch", "Unsorted lookup switch"},

	{"a new object is constructed", "f()LObject;", newObject + ", areturn", "", ""},
	{"it is not used before", "f()LObject;", "new Object, areturn", "Bad return type", expectedObject},
	{"nor constructed twice", "f()V", newObject + ", invokespecial Object <init> ()V, return", "Bad operand type when invoking", "Expecting to find uni"},
	{"nor by another class", "f()V", "new String, invokespecial Object <init> ()V, return", "Call to wrong <init>", "Call to wrong init"},
	{"nor by invokevirtual", "f()V", "new Object, invokevirtual Object <init> ()V, return", "Illegal call to internal", "Must call initializers"},
	{"nor in place of another", "f()LObject;", "new Object, new Object, invokespecial Object <init> ()V, areturn", "Bad return type", expectedObject},
	{"it may cross a branch", "f(I)LObject;", "n: new Object, dup, astore_1, iload_0, ifeq a, a: frame I @n / @n, invokespecial Object <init> ()V, aload_1, areturn", "", ""},
	{"a constructor calls super", "<init>()V", "return", "Constructor must call", "Constructor must call"},
	{"on every path", "<init>(I)V", "iload_1, ifeq a, " + superInit + ", a: frame top I /, return", "Inconsistent stackmap", "Constructor must call"},
	{"and skips no class", "<init>()V", "aload_0, invokespecial Object <init> ()V, return", "Bad <init> method call", "Call to wrong init"},
	{"it may set its own field first", "<init>()V", "aload_0, iconst_1, putfield T own I, " + superInit + ", return", "", ""},
	{"but no inherited one", "<init>()V", "aload_0, iconst_1, putfield T guarded I, " + superInit + ", return", badOperand, expectedObject},
	{"and may read none", "<init>()V", "aload_0, getfield T own I, " + superInit + ", return", badOperand, expectedObject},
	{"it cannot survive super's failure", "<init>()V", "catch a b h, a:, " + superInit + ", b: return, h: frame top / Throwable, return", "Stack map does not match", "Constructor must call"},
	{"nor try again", "<init>()V", "catch a b h, a:, " + superInit + ", b: return, h: frame this / Throwable, " + superInit + ", aconst_null, athrow", "Stack map does not match", unsetLocal},

	{"protected members of this", "g()I", "aload_0, invokevirtual p/Base act ()V, aload_0, getfield p/Base guarded I, ireturn", "", ""},
	{"another's protected field", "f(Lp/Base;)I", "aload_0, getfield p/Base guarded I, ireturn", "Bad access to protected", "Bad access to protected"},
	{"setting it", "f(Lp/Base;)V", "aload_0, iconst_0, putfield p/Base guarded I, return", "Bad access to protected", "Bad access to protected"},
	{"another's protected method", "f(Lp/Base;)V", "aload_0, invokevirtual p/Base act ()V, return", "Bad access to protected", "Bad access to protected"},
	{"a protected constructor", "f()V", "new p/Base, invokespecial p/Base <init> ()V, return", "Bad access to protected <init>", "Bad access to protected"},
	{"clone is protected", "f(LObject;)V", "aload_0, invokevirtual Object clone ()LObject;, return", "Bad access to protected", "Bad access to protected"},
	{"except in arrays", "f([I)V", "aload_0, invokevirtual Object clone ()LObject;, return", "", ""},
	{"invokespecial of an ancestor", "g()I", "aload_0, invokespecial Object hashCode ()I, ireturn", "", ""},
	{"invokespecial of a stranger", "g(LString;)V", "aload_1, invokespecial String length ()I, return", "Bad invokespecial", "Illegal use of nonvirtual"},
	{"invokespecial on a stranger", "g(LObject;)V", "aload_1, invokespecial Object hashCode ()I, return", badOperand, "Incompatible object argument for invokespecial"},

	{"a target needs a frame", "f(I)V", "iload_0, ifeq a, a: return", noFrame, ""},
	{"so does dead code", "f()V", "return, pop, return", noFrame, ""},
	{"a frame cannot narrow", "f(LObject;)V", "goto a, a: frame String /, return", "Inconsistent stackmap", ""},
	{"nor change a kind", "f(I)V", "nop, frame F /, return", "Instruction type does not match", ""},
	{"nor exceed the locals", "f()V", "limits 1 1, return, frame I I /, return", "StackMapTable format error", ""},
	{"nor forge a new object", "f()V", "a: return, frame / @a, return", "StackMapTable format error", ""},
	{"nor stand inside an instruction", "f()V", "raw 0x10 0, return, stackmap 0 1 1", "StackMapTable error: bad offset", ""},
	{"compact frames", "f(J)V", "iconst_0, istore_2, nop, iconst_0, pop, return, stackmap 0 4 252 0 2 1 249 0 0 64 1 0", "", ""},
	{"chopping too much", "f()V", "nop, return, stackmap 0 1 250 0 1", "StackMapTable format error", ""},
	{"heights must agree", "f(I)V", "iload_0, ifeq a, iconst_1, a: frame I /, return", "Instruction type does not match", "Inconsistent stack height"},
	{"kinds on the stack too", "f(I)V", "fconst_0, iload_0, ifeq a, pop, iconst_1, a: frame I / F, return", "Instruction type does not match", "Mismatched stack types"},
	{"a back edge counts", "f(I)V", "nop, a: frame I /, iload_0, pop, aconst_null, astore_0, goto a", "Inconsistent stackmap", unsetLocal},
	{"classes merge to their parent", "f(I[LChild;[LSibling;)[LParent;", "aload_1, iload_0, ifeq a, pop, aload_2, a: frame / [LParent;, areturn", "", ""},
	{"or to Object", "f(ILChild;LString;)LParent;", "aload_1, iload_0, ifeq a, pop, aload_2, a: frame / Object, areturn", "Bad return type", "Wrong return type"},
	{"a handler sees each store", "f(I)I", "catch a b b, a: fconst_0, fstore_0, iconst_0, ireturn, b: frame I / Throwable, iload_0, ireturn", "Stack map does not match", unsetLocal},
	{"but not one that ends its range", "f(I)I", "catch a b h, a: fconst_0, fstore_0, b: iconst_0, ireturn, h: frame I / Throwable, iload_0, ireturn", "", ""},
	{"it catches Throwables", "f()V", "catch a b b String, a: return, b: frame / String, return", "Catch type is not", "catch_type not"},
	{"it covers whole instructions", "f()V", "catch a b b, raw 0x10, a: raw 0, return, b: frame / Throwable, return", "Illegal exception table start_pc", "Illegal exception table range"},

	{"a subroutine keeps what it does not use", "f()I", "fconst_0, fstore_0, jsr s, iconst_1, istore_0, jsr s, iload_0, ireturn, s: astore_1, ret 1", noJsr, ""},
	{"and changes what it does", "f(I)I", "jsr s, iload_0, ireturn, s: astore_1, fconst_0, fstore_0, ret 1", noJsr, "Register 0 contains wrong type"},
	{"even from a handler", "f(I)I", "catch a b b, jsr s, iload_0, ireturn, s: astore_1, a: fconst_0, fstore_0, aconst_null, athrow, b: pop, ret 1", noJsr, "Register 0 contains wrong type"},
	{"or from a nested one", "f(I)I", "jsr s, iload_0, ireturn, s: astore_1, jsr u, ret 1, u: astore_2, fconst_0, fstore_0, ret 2", noJsr, "Register 0 contains wrong type"},
	{"it may return past its caller", "f()V", "jsr s, return, s: astore_1, jsr u, pop, u: pop, ret 1", noJsr, ""},
	{"it is not recursive", "f()V", "jsr s, return, s: astore_0, jsr s, ret 0", noJsr, "Recursive call"},
	{"it returns once", "f()V", "jsr s, goto r, s: astore_0, r: ret 0", noJsr, "Illegal return from subroutine"},
	{"from one place", "f(I)V", "jsr s, return, s: astore_1, iload_0, ifeq a, ret 1, a: ret 1", noJsr, "Multiple returns"},
	{"to an address", "f(I)V", "ret 0", noJsr, "Register 0 contains wrong type"},
	{"which cannot be loaded", "f()V", "jsr s, return, s: astore_0, aload_0, ret 0", noJsr, "Cannot load return address"},
	{"no new object enters one", "f()V", "new Object, jsr s, return, s: pop, invokespecial Object <init> ()V, return", noJsr, "Expecting to find uni"},
}

// complaint returns an error's message without the class of the exception and the name of the method.
func complaint(err error) string {
	if err == nil {
		return ""
	}
	_, message, _ := strings.Cut(err.Error(), ": ")
	if strings.HasPrefix(message, "(class: ") {
		_, message, _ = strings.Cut(message, ") ")
	}
	return message
}

func TestRules(t *testing.T) {
	w := newWorld(t, 17)
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			fallback := r.checked // Version 50 must fail both ways, and has the type checker's words.
			if r.inferred == "" {
				fallback = ""
			}
			for major, want := range map[uint16]string{classfile.Java5: r.inferred, classfile.Java6: fallback, classfile.Java8: r.checked} {
				got := complaint(w.link(assemble(t, major, r.head, r.code)))
				if !strings.HasPrefix(got, want) || want == "" && got != "" {
					t.Errorf("version %d: got %q, want %q", major, got, want)
				}
			}
		})
	}
}

func TestInferenceNamesTheOffsetAndBothTypes(t *testing.T) {
	w := newWorld(t, 17)
	location, types := regexp.MustCompile(`Location:\n +T\.\S+ @\d+: `), regexp.MustCompile(`Type .+ is not assignable to |Invalid type: `)
	for _, r := range rules {
		if r.inferred == "" {
			continue
		}
		checked, inferred := w.link(assemble(t, classfile.Java8, r.head, r.code)), w.link(assemble(t, classfile.Java5, r.head, r.code))
		if throw.Is(inferred, throw.VerifyError) && !location.MatchString(inferred.Error()) ||
			checked != nil && types.MatchString(checked.Error()) && !types.MatchString(inferred.Error()) {
			t.Errorf("%s: %v", r.name, inferred)
		}
	}
	const want = "T.f()I @1: ineg\n  Reason:\n    Type null (current frame, stack[0]) is not assignable to integer\n"
	if err := w.link(assemble(t, classfile.Java5, "f()I", "aconst_null, ineg, ireturn")); !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %q, want it to end in %q", err, want)
	}
}
