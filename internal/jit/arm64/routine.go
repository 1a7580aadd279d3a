package arm64

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/jit/abi"
)

// A routine starts the code of a replaced method, and has its arguments in the window. It returns the method's
// result, or declines the call.
type routine struct {
	*Assembler
	known   *class.Known
	decline Label
}

// Routine emits the routine for a row, and reports whether there is one. What it declines falls through, with its Code in X0.
func (a *Assembler) Routine(code *class.Code, row *intrinsic.Row) bool {
	emit := emitterOf(row.ID)
	if emit == nil && row.Leaf == nil {
		return false
	}
	r := routine{a, &code.Method.Class.Universe().Known, a.NewLabel()}
	a.Push(LR)
	if emit != nil {
		emit(r)
	} else {
		a.Const(W64, X0, abi.Address(row))
		a.Const(W32, T0, int64(len(code.Parameters)))
		a.CallHelper(abi.RunIntrinsic)
		a.JumpIf(NotEqual, r.decline)
	}
	a.Return()
	a.Bind(r.decline)
	a.Pop(LR)
	a.Const(W64, X0, abi.Address(code))
	return true
}

// emitterOf returns nil for a routine that only amd64 has. The code leaves the result in X0.
func emitterOf(id intrinsic.ID) func(routine) {
	return map[intrinsic.ID]func(routine){
		intrinsic.IdentityHash: routine.identityHash, intrinsic.ArrayCopy: routine.arraycopy,
		intrinsic.IsInstance: routine.isInstance, intrinsic.IsAssignableFrom: routine.isAssignableFrom,
		intrinsic.IsArray: routine.isArray, intrinsic.IsPrimitive: routine.isPrimitive, intrinsic.IsInterface: routine.isInterface,
	}[id]
}

// reference loads an argument, and declines if it is null.
func (r routine) reference(to Reg, argument int) {
	r.InWindow(Load, W32, to, argument)
	r.JumpIfZero(W32, to, r.decline)
}

// mirrored points to the class that a Class argument stands for.
func (r routine) mirrored(to Reg, argument int) {
	r.reference(to, argument)
	r.Field(W32, to, to, int32(r.known.Mirror.ID))
	r.ClassByID(to)
}

// identityHash is [heap.Heap.IdentityHash].
func (r routine) identityHash() {
	first, second := uint64(heap.FirstHashFactor), uint64(heap.SecondHashFactor)
	r.reference(X0, 0)
	if table, limit := r.known.Object.Universe().Heap.SerialTable(); limit != 0 {
		const entry = X0 + 1
		byAddress := r.NewLabel()
		r.CompareImm(W64, X0, int64(limit))
		r.JumpIf(AboveOrEqual, byAddress)
		r.Const(W64, entry, int64(uintptr(table)))
		r.AddScaled(entry, entry, X0, 2)
		r.At(Load, W32, entry, entry, 0)
		r.Do(Xor, W64, X0, X0, entry)
		r.Bind(byAddress)
	}
	r.Imm(Mul, W64, X0, X0, int64(first))
	r.Shift(Ushr, W64, T0, X0, 32)
	r.Do(Xor, W64, X0, X0, T0)
	r.Imm(Mul, W64, X0, X0, int64(second))
	r.Shift(Ushr, W64, X0, X0, 33)
	r.JumpIfZero(W32, X0, r.decline)
}

// The registers of isSubtype.
const tested, target = X0 + 1, X0 + 2

func (r routine) isInstance() {
	done := r.NewLabel()
	r.InWindow(Load, W32, X0, 1)
	r.JumpIfZero(W32, X0, done)
	r.ClassOf(tested, X0)
	r.isSubtype()
	r.Bind(done)
}

func (r routine) isAssignableFrom() {
	r.mirrored(tested, 1)
	r.isSubtype()
}

// isSubtype tests a class against the one that the receiver stands for.
func (r routine) isSubtype() {
	known := r.NewLabel()
	r.mirrored(target, 0)
	r.Compare(W64, tested, target)
	r.JumpIf(Equal, known)
	r.Move(T0, tested)
	r.Move(T1, target)
	r.CallStub(abi.StubSubtype)
	r.JumpIf(BelowOrEqual, known)
	r.At(Load, W32, X0, tested, abi.ClassID)
	r.At(Load, W32, T0, target, abi.ClassID)
	r.CallHelper(abi.TestSubtype)
	r.Bind(known)
	r.Set(Equal, X0)
}

// testReceiver gives whether an op on a field of the receiver's class leaves any bits.
func (r routine) testReceiver(w Width, offset int32, op Op, k int64) {
	r.mirrored(X0, 0)
	r.At(Load, w, X0, X0, offset)
	r.Imm(op, W64, ZR, X0, k)
	r.Set(NotEqual, X0)
}

func (r routine) isArray() { r.testReceiver(W64, abi.ClassComponent, SubFlags, 0) }
func (r routine) isPrimitive() {
	r.testReceiver(W8, abi.ClassKind, SubFlags, int64(classfile.Reference))
}
func (r routine) isInterface() {
	r.testReceiver(W16, abi.ClassFlags, AndFlags, int64(classfile.Interface))
}

// The registers of arraycopy.
const copyFrom, copyTo, copySize, copyClass, copyShift = X0 + 1, X0 + 2, X0 + 3, X0 + 4, X0 + 5

// arraycopy takes short copies that need no test of each element.
func (r routine) arraycopy() {
	const source, sourceIndex, destination, destinationIndex, length = 0, 1, 2, 3, 4
	r.reference(copyFrom, source)
	r.reference(copyTo, destination)
	r.checkArrays()
	r.At(Load, W8, copyShift, copyClass, abi.ClassElementShift)
	r.InWindow(Load, W32, copySize, length)
	r.pointToRange(copyFrom, sourceIndex)
	r.pointToRange(copyTo, destinationIndex)
	r.Do(Shl, W64, copySize, copySize, copyShift)
	ready, copied, done := r.NewLabel(), r.NewLabel(), r.NewLabel()
	r.JumpIfZero(W64, copySize, done)
	r.At(Load, W8, copyClass, copyClass, abi.ClassElementRefs)
	r.JumpIfZero(W32, copyClass, ready)
	r.StoreFence() // The copy may publish an object.
	r.Bind(ready)
	for w := range W64 + 1 {
		r.copyUnits(W64-w, copied)
	}
	r.Bind(copied)
	r.JumpIfZero(W32, copyClass, done)
	r.dirtyCards()
	r.Bind(done)
}

// checkArrays declines unless both arrays have one class, or references go to an Object[]. It gives the source's class.
func (r routine) checkArrays() {
	alike := r.NewLabel()
	r.Field(W32, copyClass, copyFrom, abi.ObjectShape)
	r.Field(W32, T0, copyTo, abi.ObjectShape)
	r.Compare(W32, copyClass, T0)
	r.ClassByID(copyClass)
	r.At(Load, W8, T1, copyClass, abi.ClassIsArray)
	r.JumpIf(Equal, alike)
	r.CompareImm(W32, T0, int64(r.known.Objects.ID))
	r.JumpIf(NotEqual, r.decline)
	r.JumpIfZero(W32, T1, r.decline)
	r.At(Load, W8, T1, copyClass, abi.ClassElementRefs)
	r.Bind(alike)
	r.JumpIfZero(W32, T1, r.decline)
}

// pointToRange turns an array into the address of an element. A negative index or length is beyond any array's end.
func (r routine) pointToRange(array Reg, index int) {
	r.InWindow(Load, W32, T0, index)
	r.Do(Add, W64, T1, T0, copySize)
	r.Point(array, array)
	r.At(Load, W32, T2, array, abi.ArrayLength)
	r.Compare(W64, T1, T2)
	r.JumpIf(Above, r.decline)
	r.Do(Shl, W64, T0, T0, copyShift)
	r.Do(Add, W64, array, array, T0)
	r.Imm(Add, W64, array, array, abi.ArrayElements)
}

// mostUnits is the length from which the native is sooner done.
const mostUnits = 128

// copyUnits makes the copy if both ranges are of whole, aligned units, so that no element is torn. Else it falls through.
func (r routine) copyUnits(w Width, copied Label) {
	const index, step, end, unit = T0, T1, T2, T3
	smaller := r.NewLabel()
	if w != W8 {
		r.Do(Or, W64, T0, copyFrom, copyTo)
		r.Do(Or, W64, T0, T0, copySize)
		r.Imm(AndFlags, W64, ZR, T0, 1<<w-1)
		r.JumpIf(NotEqual, smaller)
	}
	r.Shift(Ushr, W64, end, copySize, int64(w))
	r.CompareImm(W64, end, mostUnits)
	r.JumpIf(Above, r.decline)
	next := r.NewLabel()
	r.Const(W32, index, 0)
	r.Const(W32, step, 1)
	r.Compare(W64, copyTo, copyFrom)
	r.JumpIf(BelowOrEqual, next)
	r.Imm(Sub, W32, index, end, 1) // Backwards, as the ranges may overlap.
	r.Const(W32, step, -1)
	r.Move(end, step)
	r.Bind(next)
	r.Indexed(Load, w, unit, copyFrom, index)
	r.Indexed(Store, w, unit, copyTo, index)
	r.Do(Add, W32, index, index, step)
	r.Compare(W32, index, end)
	r.JumpIf(NotEqual, next)
	r.Jump(copied)
	r.Bind(smaller)
}

// dirtyCards is the barrier for the range that has been written. The heap's base is at the edge of a card.
func (r routine) dirtyCards() {
	const end, cardSize = copySize, 1 << heap.CardShift
	r.Do(Add, W64, end, copyTo, copySize)
	r.Imm(And, W64, copyTo, copyTo, -cardSize)
	next := r.Here()
	r.Move(T0, copyTo)
	r.Barrier()
	r.Imm(Add, W64, copyTo, copyTo, cardSize)
	r.Compare(W64, copyTo, end)
	r.JumpIf(Below, next)
}
