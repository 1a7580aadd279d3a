package routine

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	x "gojava/internal/jit/amd64"
)

// These are the accesses of Unsafe that the compilers do not expand.

// The arguments of an access.
const accessObject, accessOffset, accessValue, accessReplacement argument = 1, 2, 3, 4

// accessed returns the place of an access, to which it points SI.
func (b *builder) accessed() x.Operand {
	b.unsigned(x.AX, accessObject)
	b.Do(x.Lea, x.W64, x.SI, within(x.AX, 0))
	b.Do(x.Test, x.W32, x.AX, x.R(x.AX))
	b.Do(x.MoveIf(x.Equal), x.W64, x.SI, x.R(x.AX))
	b.Do(x.Add, x.W64, x.SI, accessOffset.home())
	return x.At(x.SI, 0)
}

func (b *builder) getBoolean() {
	place := b.accessed()
	b.mayFault()
	b.Imm(x.Cmp, x.W8, place, 0)
	b.returnIf(x.NotEqual)
}

// putBoolean is volatile if its name says so.
func (b *builder) putBoolean() {
	place, op := b.accessed(), x.Store
	if b.method.Name != "putBoolean" {
		op = x.Xchg
	}
	b.unsigned(x.AX, accessValue)
	b.mayFault()
	b.Do(op, x.W8, x.AX, place)
	b.Ret()
}

func (b *builder) compareAndExchange() {
	kind := classfile.KindOf(b.parameters[accessValue])
	if kind == classfile.Reference {
		b.reference(x.AX, accessObject.home()) // The barrier is for the heap alone.
	}
	place := b.accessed()
	b.Move(x.AX, accessValue.home())
	b.Move(x.CX, accessReplacement.home())
	b.mayFault()
	b.Do(x.LockCmpxchg, x.Width(class.SizeShift(kind)), x.CX, place)
	if kind == classfile.Reference {
		b.Barrier(x.CX, place)
	}
	if kind != classfile.Long {
		b.Do(x.Load, x.W32, x.AX, x.R(x.AX))
	}
	b.Ret()
}
