package interp

import (
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/loader"
)

// ticks is how many taken branches and calls the loop makes before it returns to poll.
const ticks = 2000

// Go inlines only tiny functions into one as large as the loop. These are tiny, and a test checks
// that none has become a call.

func address(base unsafe.Pointer, ref uint32) unsafe.Pointer {
	return unsafe.Add(base, uintptr(ref)<<heap.RefShift)
}

func element(array unsafe.Pointer, i uint32, size uintptr) unsafe.Pointer {
	return unsafe.Add(array, heap.ElementsOffset+uintptr(i)*size)
}

func length(array unsafe.Pointer) uint32 { return *(*uint32)(unsafe.Add(array, heap.LengthOffset)) }

func card(base, slot unsafe.Pointer) *byte {
	return (*byte)(unsafe.Add(base, int((uintptr(slot)-uintptr(base))>>heap.CardShift)+heap.CardTableOffset))
}

func opOf(pc *ir.Insn) ir.Op { return ir.Op(atomic.LoadUint32((*uint32)(unsafe.Pointer(pc)))) }

func wide(pc *ir.Insn) int64 { return *(*int64)(unsafe.Pointer(&pc.X)) }

func pointer(pc *ir.Insn) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&pc.X)) }

func skip(pc *ir.Insn, bytes int) *ir.Insn { return (*ir.Insn)(unsafe.Add(unsafe.Pointer(pc), bytes)) }

func (t *Thread) classAt(object unsafe.Pointer) *loader.Class {
	return *(**loader.Class)(unsafe.Add(unsafe.Pointer(t.classes), uintptr(*(*uint32)(object))*8))
}

func answerAt(table *loader.Answer, i uint32) *loader.Answer {
	return (*loader.Answer)(unsafe.Add(unsafe.Pointer(table), (uintptr(i)+1)*unsafe.Sizeof(*table)))
}

// loop runs instructions until one needs the driver, or the budget is spent. It is a single
// function, jumps and all, because any call in it would send pc and fp to memory at every instruction.
//
//go:norace
//go:nocheckptr
//go:nosplit
func (t *Thread) loop() {
	// Each turn starts by advancing pc, so that a case is one jump from the next dispatch.
	pc, fp, base := skip(t.pc, -ir.InsnSize), t.fp, t.base
	var (
		callee        *loader.Code
		class, target *loader.Class
		key           uint32
		answer        bool
	)
	for {
		pc = skip(pc, ir.InsnSize)
		switch opOf(pc) {
		case ir.Move:
			fp.setL(pc.A, fp.l(pc.B))
		case ir.Move2:
			fp.setL(pc.A, fp.l(pc.B))
			fp.setL(pc.C, fp.l(ir.Reg(pc.X)))
		case ir.Move3:
			fp.setL(pc.A, fp.l(pc.B))
			fp.setL(pc.C, fp.l(ir.Reg(pc.X)))
			fp.setL(ir.Reg(pc.Y), fp.l(ir.Reg(pc.Y>>16)))
		case ir.Const:
			fp.setL(pc.A, wide(pc))
		case ir.AddI:
			fp.setI(pc.A, fp.i(pc.B)+fp.i(pc.C))
		case ir.SubI:
			fp.setI(pc.A, fp.i(pc.B)-fp.i(pc.C))
		case ir.MulI:
			fp.setI(pc.A, fp.i(pc.B)*fp.i(pc.C))
		case ir.DivI:
			divisor := fp.i(pc.C)
			if divisor == 0 {
				goto leave
			}
			fp.setI(pc.A, fp.i(pc.B)/divisor)
		case ir.RemI:
			divisor := fp.i(pc.C)
			if divisor == 0 {
				goto leave
			}
			fp.setI(pc.A, fp.i(pc.B)%divisor)
		case ir.AndI:
			fp.setI(pc.A, fp.i(pc.B)&fp.i(pc.C))
		case ir.OrI:
			fp.setI(pc.A, fp.i(pc.B)|fp.i(pc.C))
		case ir.XorI:
			fp.setI(pc.A, fp.i(pc.B)^fp.i(pc.C))
		case ir.ShlI:
			fp.setI(pc.A, fp.i(pc.B)<<(fp.u(pc.C)&31))
		case ir.ShrI:
			fp.setI(pc.A, fp.i(pc.B)>>(fp.u(pc.C)&31))
		case ir.UshrI:
			fp.setU(pc.A, fp.u(pc.B)>>(fp.u(pc.C)&31))
		case ir.NegI:
			fp.setI(pc.A, -fp.i(pc.B))
		case ir.AddIK:
			fp.setI(pc.A, fp.i(pc.B)+pc.X)
		case ir.MulIK:
			fp.setI(pc.A, fp.i(pc.B)*pc.X)
		case ir.AndIK:
			fp.setI(pc.A, fp.i(pc.B)&pc.X)
		case ir.OrIK:
			fp.setI(pc.A, fp.i(pc.B)|pc.X)
		case ir.XorIK:
			fp.setI(pc.A, fp.i(pc.B)^pc.X)
		case ir.DivIK:
			fp.setI(pc.A, fp.i(pc.B)/pc.X)
		case ir.RemIK:
			fp.setI(pc.A, fp.i(pc.B)%pc.X)
		case ir.ShlIK:
			fp.setI(pc.A, fp.i(pc.B)<<(uint32(pc.X)&31))
		case ir.ShrIK:
			fp.setI(pc.A, fp.i(pc.B)>>(uint32(pc.X)&31))
		case ir.UshrIK:
			fp.setU(pc.A, fp.u(pc.B)>>(uint32(pc.X)&31))

		case ir.AddL:
			fp.setL(pc.A, fp.l(pc.B)+fp.l(pc.C))
		case ir.SubL:
			fp.setL(pc.A, fp.l(pc.B)-fp.l(pc.C))
		case ir.MulL:
			fp.setL(pc.A, fp.l(pc.B)*fp.l(pc.C))
		case ir.DivL:
			divisor := fp.l(pc.C)
			if divisor == 0 {
				goto leave
			}
			fp.setL(pc.A, fp.l(pc.B)/divisor)
		case ir.RemL:
			divisor := fp.l(pc.C)
			if divisor == 0 {
				goto leave
			}
			fp.setL(pc.A, fp.l(pc.B)%divisor)
		case ir.AndL:
			fp.setL(pc.A, fp.l(pc.B)&fp.l(pc.C))
		case ir.OrL:
			fp.setL(pc.A, fp.l(pc.B)|fp.l(pc.C))
		case ir.XorL:
			fp.setL(pc.A, fp.l(pc.B)^fp.l(pc.C))
		case ir.ShlL:
			fp.setL(pc.A, fp.l(pc.B)<<(fp.u(pc.C)&63))
		case ir.ShrL:
			fp.setL(pc.A, fp.l(pc.B)>>(fp.u(pc.C)&63))
		case ir.UshrL:
			fp.setL(pc.A, int64(uint64(fp.l(pc.B))>>(fp.u(pc.C)&63)))
		case ir.NegL:
			fp.setL(pc.A, -fp.l(pc.B))
		case ir.AddLK:
			fp.setL(pc.A, fp.l(pc.B)+wide(pc))
		case ir.MulLK:
			fp.setL(pc.A, fp.l(pc.B)*wide(pc))
		case ir.AndLK:
			fp.setL(pc.A, fp.l(pc.B)&wide(pc))
		case ir.OrLK:
			fp.setL(pc.A, fp.l(pc.B)|wide(pc))
		case ir.XorLK:
			fp.setL(pc.A, fp.l(pc.B)^wide(pc))
		case ir.ShlLK:
			fp.setL(pc.A, fp.l(pc.B)<<(uint32(pc.X)&63))
		case ir.ShrLK:
			fp.setL(pc.A, fp.l(pc.B)>>(uint32(pc.X)&63))
		case ir.UshrLK:
			fp.setL(pc.A, int64(uint64(fp.l(pc.B))>>(uint32(pc.X)&63)))

		case ir.AddF:
			fp.setU(pc.A, math.Float32bits(fp.f(pc.B)+fp.f(pc.C)))
		case ir.SubF:
			fp.setU(pc.A, math.Float32bits(fp.f(pc.B)-fp.f(pc.C)))
		case ir.MulF:
			fp.setU(pc.A, math.Float32bits(fp.f(pc.B)*fp.f(pc.C)))
		case ir.DivF:
			fp.setU(pc.A, math.Float32bits(fp.f(pc.B)/fp.f(pc.C)))
		case ir.NegF:
			fp.setU(pc.A, fp.u(pc.B)^1<<31)
		case ir.AddD:
			fp.setD(pc.A, fp.d(pc.B)+fp.d(pc.C))
		case ir.SubD:
			fp.setD(pc.A, fp.d(pc.B)-fp.d(pc.C))
		case ir.MulD:
			fp.setD(pc.A, fp.d(pc.B)*fp.d(pc.C))
		case ir.DivD:
			fp.setD(pc.A, fp.d(pc.B)/fp.d(pc.C))
		case ir.NegD:
			fp.setD(pc.A, -fp.d(pc.B))

		case ir.I2L:
			fp.setL(pc.A, int64(fp.i(pc.B)))
		case ir.L2I:
			fp.setU(pc.A, fp.u(pc.B))
		case ir.I2F:
			fp.setU(pc.A, math.Float32bits(float32(fp.i(pc.B))))
		case ir.L2F:
			fp.setU(pc.A, math.Float32bits(float32(fp.l(pc.B))))
		case ir.D2F:
			fp.setU(pc.A, math.Float32bits(float32(fp.d(pc.B))))
		case ir.I2D:
			fp.setD(pc.A, float64(fp.i(pc.B)))
		case ir.L2D:
			fp.setD(pc.A, float64(fp.l(pc.B)))
		case ir.F2D:
			fp.setD(pc.A, float64(fp.f(pc.B)))
		case ir.I2B:
			fp.setI(pc.A, int32(int8(fp.i(pc.B))))
		case ir.I2C:
			fp.setI(pc.A, int32(uint16(fp.i(pc.B))))
		case ir.I2S:
			fp.setI(pc.A, int32(int16(fp.i(pc.B))))
		case ir.F2I, ir.F2L, ir.D2I, ir.D2L:
			// Go leaves a conversion out of range undefined; Java saturates (JVMS §2.8.3).
			x, most := fp.d(pc.B), int64(math.MaxInt64)
			if pc.Op == ir.F2I || pc.Op == ir.F2L {
				x = float64(fp.f(pc.B))
			}
			if pc.Op == ir.F2I || pc.Op == ir.D2I {
				most = math.MaxInt32
			}
			switch {
			case x >= float64(most):
				fp.setL(pc.A, most)
			case x > float64(^most):
				fp.setL(pc.A, int64(x))
			case x < 0:
				fp.setL(pc.A, ^most)
			default: // NaN
				fp.setL(pc.A, 0)
			}
		case ir.CmpL:
			order := int32(0)
			if x, y := fp.l(pc.B), fp.l(pc.C); x < y {
				order = -1
			} else if x > y {
				order = 1
			}
			fp.setI(pc.A, order)
		case ir.CmpFL, ir.CmpFG, ir.CmpDL, ir.CmpDG:
			x, y := fp.d(pc.B), fp.d(pc.C)
			if pc.Op <= ir.CmpFG {
				x, y = float64(fp.f(pc.B)), float64(fp.f(pc.C))
			}
			switch {
			case x == y:
				fp.setI(pc.A, 0)
			case x < y, !(x > y) && (pc.Op == ir.CmpFL || pc.Op == ir.CmpDL):
				fp.setI(pc.A, -1)
			default:
				fp.setI(pc.A, 1)
			}

		case ir.IfEq:
			if fp.i(pc.B) == fp.i(pc.C) {
				goto branch
			}
		case ir.IfNe:
			if fp.i(pc.B) != fp.i(pc.C) {
				goto branch
			}
		case ir.IfLt:
			if fp.i(pc.B) < fp.i(pc.C) {
				goto branch
			}
		case ir.IfGe:
			if fp.i(pc.B) >= fp.i(pc.C) {
				goto branch
			}
		case ir.IfEqK:
			if fp.i(pc.B) == pc.Y {
				goto branch
			}
		case ir.IfNeK:
			if fp.i(pc.B) != pc.Y {
				goto branch
			}
		case ir.IfLtK:
			if fp.i(pc.B) < pc.Y {
				goto branch
			}
		case ir.IfGeK:
			if fp.i(pc.B) >= pc.Y {
				goto branch
			}
		case ir.IfEqL:
			if fp.l(pc.B) == fp.l(pc.C) {
				goto branch
			}
		case ir.IfNeL:
			if fp.l(pc.B) != fp.l(pc.C) {
				goto branch
			}
		case ir.IfLtL:
			if fp.l(pc.B) < fp.l(pc.C) {
				goto branch
			}
		case ir.IfGeL:
			if fp.l(pc.B) >= fp.l(pc.C) {
				goto branch
			}
		case ir.IfLtD:
			if fp.d(pc.B) < fp.d(pc.C) {
				goto branch
			}
		case ir.IfNotLtD:
			if !(fp.d(pc.B) < fp.d(pc.C)) {
				goto branch
			}
		case ir.IfLeD:
			if fp.d(pc.B) <= fp.d(pc.C) {
				goto branch
			}
		case ir.IfNotLeD:
			if !(fp.d(pc.B) <= fp.d(pc.C)) {
				goto branch
			}
		case ir.Goto:
			goto branch
		case ir.TableSwitch:
			pc = skip(pc, int(1+min(fp.u(pc.B)-uint32(pc.X), uint32(pc.Y)))*ir.InsnSize)
			goto branch
		case ir.LookupSwitch:
			wanted, low, high := fp.i(pc.B), 1, int(pc.Y)+1
			for low < high {
				if middle := (low + high) >> 1; skip(pc, middle*ir.InsnSize).Y < wanted {
					low = middle + 1
				} else {
					high = middle
				}
			}
			if low > int(pc.Y) || skip(pc, low*ir.InsnSize).Y != wanted {
				low = int(pc.Y) + 1
			}
			pc = skip(pc, low*ir.InsnSize)
			goto branch

		case ir.LoadB:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.setI(pc.A, int32(*(*int8)(element(array, i, 1))))
		case ir.LoadC:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.setI(pc.A, int32(*(*uint16)(element(array, i, 2))))
		case ir.LoadS:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.setI(pc.A, int32(*(*int16)(element(array, i, 2))))
		case ir.LoadI:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.setU(pc.A, *(*uint32)(element(array, i, 4)))
		case ir.LoadL:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.setL(pc.A, *(*int64)(element(array, i, 8)))
		case ir.StoreB:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			v := uint8(fp.u(pc.A))
			if *(*heap.ShapeID)(array) == t.booleanArray {
				v &= 1
			}
			*(*uint8)(element(array, i, 1)) = v
		case ir.StoreS:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			*(*uint16)(element(array, i, 2)) = uint16(fp.u(pc.A))
		case ir.StoreI:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			*(*uint32)(element(array, i, 4)) = fp.u(pc.A)
		case ir.StoreL:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			*(*int64)(element(array, i, 8)) = fp.l(pc.A)
		case ir.StoreRef:
			array, i := address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			if v := fp.u(pc.A); v != 0 {
				class, target = t.classAt(address(base, v)), t.classAt(array).Component
				goto subtype
			}
			*(*uint32)(element(array, i, heap.RefSize)) = 0
		case ir.Length:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			fp.setU(pc.A, length(object))

		case ir.GetB:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			fp.setI(pc.A, int32(*(*int8)(unsafe.Add(object, pc.X))))
		case ir.GetC:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			fp.setI(pc.A, int32(*(*uint16)(unsafe.Add(object, pc.X))))
		case ir.GetS:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			fp.setI(pc.A, int32(*(*int16)(unsafe.Add(object, pc.X))))
		case ir.GetI:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			fp.setU(pc.A, *(*uint32)(unsafe.Add(object, pc.X)))
		case ir.GetL:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			fp.setL(pc.A, *(*int64)(unsafe.Add(object, pc.X)))
		case ir.PutZ:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			*(*uint8)(unsafe.Add(object, pc.X)) = uint8(fp.u(pc.A) & 1)
		case ir.PutB:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			*(*uint8)(unsafe.Add(object, pc.X)) = uint8(fp.u(pc.A))
		case ir.PutS:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			*(*uint16)(unsafe.Add(object, pc.X)) = uint16(fp.u(pc.A))
		case ir.PutI:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			*(*uint32)(unsafe.Add(object, pc.X)) = fp.u(pc.A)
		case ir.PutL:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			*(*int64)(unsafe.Add(object, pc.X)) = fp.l(pc.A)
		case ir.PutRef:
			object := address(base, fp.u(pc.B))
			if object == base {
				goto leave
			}
			slot := unsafe.Add(object, pc.X)
			*(*uint32)(slot) = fp.u(pc.A)
			*card(base, slot) = heap.CardDirty
		case ir.GetStaticB:
			fp.setI(pc.A, int32(*(*int8)(unsafe.Add(address(base, uint32(pc.Y)), pc.X))))
		case ir.GetStaticI:
			fp.setU(pc.A, *(*uint32)(unsafe.Add(address(base, uint32(pc.Y)), pc.X)))
		case ir.GetStaticL:
			fp.setL(pc.A, *(*int64)(unsafe.Add(address(base, uint32(pc.Y)), pc.X)))
		case ir.PutStaticI:
			*(*uint32)(unsafe.Add(address(base, uint32(pc.Y)), pc.X)) = fp.u(pc.A)
		case ir.PutStaticL:
			*(*int64)(unsafe.Add(address(base, uint32(pc.Y)), pc.X)) = fp.l(pc.A)
		case ir.PutStaticRef:
			slot := unsafe.Add(address(base, uint32(pc.Y)), pc.X)
			*(*uint32)(slot) = fp.u(pc.A)
			*card(base, slot) = heap.CardDirty
		case ir.GetVolatile, ir.GetStaticVolatile:
			holder := uint32(pc.Y)
			if pc.Op == ir.GetVolatile {
				if holder = fp.u(pc.B); holder == 0 {
					goto leave
				}
			}
			// Go has no narrow atomics, so a narrow field is cut out of its aligned word.
			slot := unsafe.Add(address(base, holder), pc.X&^3)
			word := atomic.LoadUint32((*uint32)(slot)) >> (uint32(pc.X) & 3 * 8)
			switch classfile.Kind(pc.Aux) {
			case classfile.Boolean, classfile.Byte:
				fp.setI(pc.A, int32(int8(word)))
			case classfile.Char:
				fp.setI(pc.A, int32(uint16(word)))
			case classfile.Short:
				fp.setI(pc.A, int32(int16(word)))
			case classfile.Long, classfile.Double:
				fp.setL(pc.A, atomic.LoadInt64((*int64)(slot)))
			default:
				fp.setU(pc.A, word)
			}
		case ir.PutVolatile, ir.PutStaticVolatile:
			holder := uint32(pc.Y)
			if pc.Op == ir.PutVolatile {
				if holder = fp.u(pc.B); holder == 0 {
					goto leave
				}
			}
			slot := unsafe.Add(address(base, holder), pc.X)
			switch kind := classfile.Kind(pc.Aux); kind {
			case classfile.Long, classfile.Double:
				atomic.StoreInt64((*int64)(slot), fp.l(pc.A))
			case classfile.Int, classfile.Float:
				atomic.StoreUint32((*uint32)(slot), fp.u(pc.A))
			case classfile.Reference:
				atomic.StoreUint32((*uint32)(slot), fp.u(pc.A))
				*card(base, slot) = heap.CardDirty
			default:
				if weaklyOrdered {
					atomic.AddUint32(&t.fence, 0)
				}
				switch kind {
				case classfile.Boolean:
					*(*uint8)(slot) = uint8(fp.u(pc.A) & 1)
				case classfile.Byte:
					*(*uint8)(slot) = uint8(fp.u(pc.A))
				default:
					*(*uint16)(slot) = uint16(fp.u(pc.A))
				}
				atomic.AddUint32(&t.fence, 0)
			}

		case ir.Alloc:
			span := (*heap.Span)(unsafe.Add(unsafe.Pointer(t.spans), uintptr(pc.Aux)*8))
			object := span.Next
			if object+heap.Ref(pc.Y) > span.End {
				goto leave
			}
			span.Next = object + heap.Ref(pc.Y)
			*(*int32)(address(base, uint32(object))) = pc.X
			if weaklyOrdered {
				atomic.AddUint32(&t.fence, 0)
			}
			fp.setU(pc.A, uint32(object))
		case ir.AllocArray:
			units := (uint64(fp.u(pc.B))<<(pc.Aux&3) + heap.ElementsOffset + 7) >> heap.RefShift
			if units > heap.MaxTableUnits {
				goto leave
			}
			span := (*heap.Span)(unsafe.Add(unsafe.Pointer(t.spans), uintptr(heap.SizeClassByUnits[units])*8))
			array, end := span.Next, span.Next+heap.Ref(heap.CellUnitsByUnits[units])
			if end > span.End {
				goto leave
			}
			span.Next = end
			*(*int32)(address(base, uint32(array))) = pc.X
			*(*uint32)(unsafe.Add(address(base, uint32(array)), heap.LengthOffset)) = fp.u(pc.B)
			if weaklyOrdered {
				atomic.AddUint32(&t.fence, 0)
			}
			fp.setU(pc.A, uint32(array))

		case ir.Cast:
			if object := fp.u(pc.B); object != 0 {
				if class, target = t.classAt(address(base, object)), (*loader.Class)(pointer(pc)); class != target {
					goto subtype
				}
			}
		case ir.Instance:
			if object := fp.u(pc.B); object != 0 {
				class, target = t.classAt(address(base, object)), (*loader.Class)(pointer(pc))
				goto subtype
			}
			fp.setU(pc.A, 0)

		case ir.MonitorEnter:
			object := address(base, fp.u(pc.B))
			if racing || object == base || !atomic.CompareAndSwapUint32((*uint32)(unsafe.Add(object, heap.LockOffset)), 0, t.lockID) {
				goto leave
			}
		case ir.MonitorExit:
			object := address(base, fp.u(pc.B))
			if racing || object == base || !atomic.CompareAndSwapUint32((*uint32)(unsafe.Add(object, heap.LockOffset)), t.lockID, 0) {
				goto leave
			}

		case ir.Call:
			callee = (*loader.Code)(pointer(pc))
			goto call
		case ir.CallNonNull:
			if fp.u(pc.B) == 0 {
				goto leave
			}
			callee = (*loader.Code)(pointer(pc))
			goto call
		case ir.CallVirtual:
			if receiver := address(base, fp.u(pc.B)); pc.Y > 0 && receiver != base {
				if id := *(*int32)(receiver); id != pc.Y&0xFFFF && id != pc.Y>>16 {
					goto leave // To note the class.
				}
			}
			key = uint32(pc.X)
			goto dispatch
		case ir.CallSite:
			site := (*loader.Site)(pointer(pc))
			if pc.Aux != 0 && fp.u(pc.B) == 0 {
				goto leave
			}
			fp.setU(pc.B+pc.C, uint32(site.Appendix))
			callee = site.Code
			goto call
		case ir.CallHandle, ir.CallMember:
			if pc.X != 0 && fp.u(pc.B) == 0 {
				goto leave
			}
			member := fp.u(pc.B + pc.C - 1)
			if pc.Op == ir.CallHandle {
				form := *(*uint32)(unsafe.Add(address(base, fp.u(pc.B)), t.handles.Form))
				member = *(*uint32)(unsafe.Add(address(base, form), t.handles.Entry))
			}
			id := *(*uint64)(unsafe.Add(address(base, member), t.handles.Target))
			method := &t.classes[id>>16%heap.MaxShapes].Methods[uint16(id)]
			if pc.Aux != 0 {
				if key = method.Selector.Load(); key == 0 {
					goto leave
				}
				goto dispatch
			}
			if callee = method.Translated.Load(); callee == nil {
				goto leave
			}
			goto call

		case ir.Return:
			result := fp.l(pc.B)
			pc = t.top.caller
			*(*uintptr)(unsafe.Pointer(&t.top)) += recordSize
			fp.p = unsafe.Add(fp.p, -int(pc.B)*8)
			fp.setL(pc.A, result)
		case ir.ReturnConst:
			result := wide(pc)
			pc = t.top.caller
			*(*uintptr)(unsafe.Pointer(&t.top)) += recordSize
			fp.p = unsafe.Add(fp.p, -int(pc.B)*8)
			fp.setL(pc.A, result)
		case ir.ReturnVoid:
			if weaklyOrdered { // A constructor's final fields must be seen before the object is (JLS §17.5).
				atomic.AddUint32(&t.fence, 0)
			}
			pc = t.top.caller
			*(*uintptr)(unsafe.Pointer(&t.top)) += recordSize
			fp.p = unsafe.Add(fp.p, -int(pc.B)*8)

		case ir.Intrinsic:
			b := pc.B
			switch id := ir.Shortcut(pc.Aux); id {
			case ir.Nothing:
				if fp.u(b) == 0 {
					goto leave
				}
			case ir.ObjectInit:
				if fp.u(b) == 0 || t.classAt(address(base, fp.u(b))).Finalizable {
					goto leave
				}
			case ir.SameBits:
				fp.setL(pc.A, fp.l(b))
			case ir.GetClass:
				if fp.u(b) == 0 {
					goto leave
				}
				fp.setU(pc.A, uint32(t.classAt(address(base, fp.u(b))).Mirror))
			case ir.CurrentThread:
				fp.setU(pc.A, uint32(t.Self))
			case ir.SquareRoot:
				fp.setD(pc.A, math.Sqrt(fp.d(b)))
			case ir.MinInt:
				fp.setI(pc.A, min(fp.i(b), fp.i(b+1)))
			case ir.MaxInt:
				fp.setI(pc.A, max(fp.i(b), fp.i(b+1)))
			case ir.MinLong:
				fp.setL(pc.A, min(fp.l(b), fp.l(b+1)))
			case ir.MaxLong:
				fp.setL(pc.A, max(fp.l(b), fp.l(b+1)))
			case ir.AbsInt:
				fp.setI(pc.A, max(fp.i(b), -fp.i(b)))
			case ir.AbsDouble:
				fp.setL(pc.A, fp.l(b)&math.MaxInt64)
			case ir.LeadingZeros32:
				fp.setI(pc.A, int32(32-bits.Len32(fp.u(b))))
			case ir.LeadingZeros64:
				fp.setI(pc.A, int32(64-bits.Len64(uint64(fp.l(b)))))
			case ir.TrailingZeros32:
				fp.setI(pc.A, int32(bits.TrailingZeros32(fp.u(b))))
			case ir.TrailingZeros64:
				fp.setI(pc.A, int32(bits.TrailingZeros64(uint64(fp.l(b)))))
			case ir.Fence:
				atomic.AddUint32(&t.fence, 0)
			case ir.InGo:
				goto leave
			case ir.StringLength, ir.CharAt:
				text := address(base, fp.u(b))
				if text == base {
					goto leave
				}
				value := address(base, *(*uint32)(unsafe.Add(text, pc.X)))
				if value == base {
					goto leave
				}
				n, latin1 := length(value), false
				if pc.Y != 0 {
					if latin1 = *(*byte)(unsafe.Add(text, pc.Y)) == 0; !latin1 {
						n /= 2
					}
				}
				switch i := fp.u(b + 1); {
				case id == ir.StringLength:
					fp.setU(pc.A, n)
				case i >= n:
					goto leave
				case latin1:
					fp.setU(pc.A, uint32(*(*uint8)(element(value, i, 1))))
				default:
					fp.setU(pc.A, uint32(*(*uint16)(element(value, i, 2))))
				}
			default: // Unsafe's accesses, whose arguments are the receiver, an object or null, and an offset.
				if fp.u(b) == 0 || fp.u(b+1) == 0 {
					goto leave
				}
				slot := unsafe.Add(address(base, fp.u(b+1)), fp.l(b+2))
				switch id {
				case ir.Get32:
					fp.setU(pc.A, *(*uint32)(slot))
				case ir.Get64:
					fp.setL(pc.A, *(*int64)(slot))
				case ir.GetVolatile32:
					fp.setU(pc.A, atomic.LoadUint32((*uint32)(slot)))
				case ir.GetVolatile64:
					fp.setL(pc.A, atomic.LoadInt64((*int64)(slot)))
				case ir.Put32:
					*(*uint32)(slot) = fp.u(b + 3)
				case ir.Put64:
					*(*int64)(slot) = fp.l(b + 3)
				case ir.PutReference:
					*(*uint32)(slot) = fp.u(b + 3)
					*card(base, slot) = heap.CardDirty
				case ir.PutVolatileRef:
					atomic.StoreUint32((*uint32)(slot), fp.u(b+3))
					*card(base, slot) = heap.CardDirty
				case ir.Add32:
					fp.setU(pc.A, atomic.AddUint32((*uint32)(slot), fp.u(b+3))-fp.u(b+3))
				case ir.Add64:
					fp.setL(pc.A, atomic.AddInt64((*int64)(slot), fp.l(b+3))-fp.l(b+3))
				case ir.Swap64:
					answer = atomic.CompareAndSwapInt64((*int64)(slot), fp.l(b+3), fp.l(b+4))
					goto answered
				case ir.SwapRef:
					answer = atomic.CompareAndSwapUint32((*uint32)(slot), fp.u(b+3), fp.u(b+4))
					*card(base, slot) = heap.CardDirty
					goto answered
				default:
					answer = atomic.CompareAndSwapUint32((*uint32)(slot), fp.u(b+3), fp.u(b+4))
					goto answered
				}
			}

		default:
			goto leave
		}
		continue

	branch:
		pc = skip(pc, int(pc.X)-ir.InsnSize)
		if t.budget--; t.budget < 0 {
			goto tick
		}
		continue

	dispatch: // Calls what key selects in the receiver's class.
		{
			receiver := address(base, fp.u(pc.B))
			if receiver == base {
				goto leave
			}
			table := t.classAt(receiver).Cache.Load()
			for i, mask := key, table.Key.Load(); ; i++ {
				a := answerAt(table, i&mask)
				found := a.Key.Load()
				if found == key {
					callee = a.Code
					break
				}
				if found == 0 {
					goto leave
				}
			}
		}
	call:
		{
			window, top := unsafe.Add(fp.p, uintptr(pc.B)*8), unsafe.Add(unsafe.Pointer(t.top), -recordSize)
			if uintptr(window)+callee.FrameBytes-uintptr(top) > t.limit {
				goto leave
			}
			*(*rawRecord)(top) = rawRecord{uintptr(unsafe.Pointer(pc)), uintptr(unsafe.Pointer(callee))}
			*(*uintptr)(unsafe.Pointer(&t.top)) = uintptr(top)
			pc, fp.p = skip(callee.Entry, -ir.InsnSize), window
			if t.budget--; t.budget < 0 || callee.Compiled != t.uncompiled {
				t.arrived = true
				goto tick
			}
			continue
		}

	subtype: // Finishes an instruction that needs to know whether class is a subtype of target.
		if depth := target.Depth; depth < loader.DisplaySize {
			answer = class.Display[depth] == target
		} else {
			table, key := class.Cache.Load(), uint32(target.Test)
			for i, mask := key, table.Key.Load(); ; i++ {
				a := answerAt(table, i&mask)
				found := a.Key.Load()
				if found == key {
					answer = a.IsSubtype
					break
				}
				if found == 0 {
					goto leave
				}
			}
		}
		if pc.Op != ir.Instance {
			if !answer {
				goto leave
			}
			if pc.Op == ir.StoreRef {
				slot := element(address(base, fp.u(pc.B)), fp.u(pc.C)+uint32(pc.X), heap.RefSize)
				*(*uint32)(slot) = fp.u(pc.A)
				*card(base, slot) = heap.CardDirty
			}
			continue
		}
	answered:
		if answer {
			fp.setU(pc.A, 1)
		} else {
			fp.setU(pc.A, 0)
		}
	}
tick:
	pc = skip(pc, ir.InsnSize)
leave:
	// As plain words, since Go's write barrier is a call. The class keeps the code alive.
	*(*uintptr)(unsafe.Pointer(&t.pc)) = uintptr(unsafe.Pointer(pc))
	*(*uintptr)(unsafe.Pointer(&t.fp)) = uintptr(fp.p)
}
