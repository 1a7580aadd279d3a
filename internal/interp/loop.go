package interp

import (
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/intrinsic"
	"gojava/internal/ir"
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

func (t *Interpreter) classAt(object unsafe.Pointer) *class.Class {
	return *(**class.Class)(unsafe.Add(unsafe.Pointer(t.classes), uintptr(*(*uint32)(object))*8))
}

func entryAt(table *class.CacheEntry, i uint32) *class.CacheEntry {
	return (*class.CacheEntry)(unsafe.Add(unsafe.Pointer(table), (uintptr(i)+1)*unsafe.Sizeof(*table)))
}

// loop runs instructions until one needs the driver, or the budget is spent. It is a single
// function, jumps and all, because any call in it would send pc and fp to memory at every instruction.
//
//go:norace
//go:nocheckptr
//go:nosplit
func (t *Interpreter) loop() {
	// Each turn starts by advancing pc, so that a case is one jump from the next dispatch.
	pc, fp, base := skip(t.stack.PC, -ir.InsnSize), t.stack.FP, t.base
	var (
		callee         *class.Code
		actual, target *class.Class
		key            uint32
		answer         bool
	)
	for {
		pc = skip(pc, ir.InsnSize)
		switch opOf(pc) {
		case ir.Move:
			fp.SetL(pc.A, fp.L(pc.B))
		case ir.Move2:
			fp.SetL(pc.A, fp.L(pc.B))
			fp.SetL(pc.C, fp.L(ir.Reg(pc.X)))
		case ir.Move3:
			fp.SetL(pc.A, fp.L(pc.B))
			fp.SetL(pc.C, fp.L(ir.Reg(pc.X)))
			fp.SetL(ir.Reg(pc.Y), fp.L(ir.Reg(pc.Y>>16)))
		case ir.Const:
			fp.SetL(pc.A, wide(pc))
		case ir.AddI:
			fp.SetI(pc.A, fp.I(pc.B)+fp.I(pc.C))
		case ir.SubI:
			fp.SetI(pc.A, fp.I(pc.B)-fp.I(pc.C))
		case ir.MulI:
			fp.SetI(pc.A, fp.I(pc.B)*fp.I(pc.C))
		case ir.DivI:
			divisor := fp.I(pc.C)
			if divisor == 0 {
				goto leave
			}
			fp.SetI(pc.A, fp.I(pc.B)/divisor)
		case ir.RemI:
			divisor := fp.I(pc.C)
			if divisor == 0 {
				goto leave
			}
			fp.SetI(pc.A, fp.I(pc.B)%divisor)
		case ir.AndI:
			fp.SetI(pc.A, fp.I(pc.B)&fp.I(pc.C))
		case ir.OrI:
			fp.SetI(pc.A, fp.I(pc.B)|fp.I(pc.C))
		case ir.XorI:
			fp.SetI(pc.A, fp.I(pc.B)^fp.I(pc.C))
		case ir.ShlI:
			fp.SetI(pc.A, fp.I(pc.B)<<(fp.U(pc.C)&31))
		case ir.ShrI:
			fp.SetI(pc.A, fp.I(pc.B)>>(fp.U(pc.C)&31))
		case ir.UshrI:
			fp.SetU(pc.A, fp.U(pc.B)>>(fp.U(pc.C)&31))
		case ir.NegI:
			fp.SetI(pc.A, -fp.I(pc.B))
		case ir.AddIK:
			fp.SetI(pc.A, fp.I(pc.B)+pc.X)
		case ir.MulIK:
			fp.SetI(pc.A, fp.I(pc.B)*pc.X)
		case ir.AndIK:
			fp.SetI(pc.A, fp.I(pc.B)&pc.X)
		case ir.OrIK:
			fp.SetI(pc.A, fp.I(pc.B)|pc.X)
		case ir.XorIK:
			fp.SetI(pc.A, fp.I(pc.B)^pc.X)
		case ir.DivIK:
			fp.SetI(pc.A, fp.I(pc.B)/pc.X)
		case ir.RemIK:
			fp.SetI(pc.A, fp.I(pc.B)%pc.X)
		case ir.ShlIK:
			fp.SetI(pc.A, fp.I(pc.B)<<(uint32(pc.X)&31))
		case ir.ShrIK:
			fp.SetI(pc.A, fp.I(pc.B)>>(uint32(pc.X)&31))
		case ir.UshrIK:
			fp.SetU(pc.A, fp.U(pc.B)>>(uint32(pc.X)&31))

		case ir.AddL:
			fp.SetL(pc.A, fp.L(pc.B)+fp.L(pc.C))
		case ir.SubL:
			fp.SetL(pc.A, fp.L(pc.B)-fp.L(pc.C))
		case ir.MulL:
			fp.SetL(pc.A, fp.L(pc.B)*fp.L(pc.C))
		case ir.DivL:
			divisor := fp.L(pc.C)
			if divisor == 0 {
				goto leave
			}
			fp.SetL(pc.A, fp.L(pc.B)/divisor)
		case ir.RemL:
			divisor := fp.L(pc.C)
			if divisor == 0 {
				goto leave
			}
			fp.SetL(pc.A, fp.L(pc.B)%divisor)
		case ir.AndL:
			fp.SetL(pc.A, fp.L(pc.B)&fp.L(pc.C))
		case ir.OrL:
			fp.SetL(pc.A, fp.L(pc.B)|fp.L(pc.C))
		case ir.XorL:
			fp.SetL(pc.A, fp.L(pc.B)^fp.L(pc.C))
		case ir.ShlL:
			fp.SetL(pc.A, fp.L(pc.B)<<(fp.U(pc.C)&63))
		case ir.ShrL:
			fp.SetL(pc.A, fp.L(pc.B)>>(fp.U(pc.C)&63))
		case ir.UshrL:
			fp.SetL(pc.A, int64(uint64(fp.L(pc.B))>>(fp.U(pc.C)&63)))
		case ir.NegL:
			fp.SetL(pc.A, -fp.L(pc.B))
		case ir.AddLK:
			fp.SetL(pc.A, fp.L(pc.B)+wide(pc))
		case ir.MulLK:
			fp.SetL(pc.A, fp.L(pc.B)*wide(pc))
		case ir.AndLK:
			fp.SetL(pc.A, fp.L(pc.B)&wide(pc))
		case ir.OrLK:
			fp.SetL(pc.A, fp.L(pc.B)|wide(pc))
		case ir.XorLK:
			fp.SetL(pc.A, fp.L(pc.B)^wide(pc))
		case ir.ShlLK:
			fp.SetL(pc.A, fp.L(pc.B)<<(uint32(pc.X)&63))
		case ir.ShrLK:
			fp.SetL(pc.A, fp.L(pc.B)>>(uint32(pc.X)&63))
		case ir.UshrLK:
			fp.SetL(pc.A, int64(uint64(fp.L(pc.B))>>(uint32(pc.X)&63)))

		case ir.AddF:
			fp.SetU(pc.A, math.Float32bits(fp.F(pc.B)+fp.F(pc.C)))
		case ir.SubF:
			fp.SetU(pc.A, math.Float32bits(fp.F(pc.B)-fp.F(pc.C)))
		case ir.MulF:
			fp.SetU(pc.A, math.Float32bits(fp.F(pc.B)*fp.F(pc.C)))
		case ir.DivF:
			fp.SetU(pc.A, math.Float32bits(fp.F(pc.B)/fp.F(pc.C)))
		case ir.NegF:
			fp.SetU(pc.A, fp.U(pc.B)^1<<31)
		case ir.AddD:
			fp.SetD(pc.A, fp.D(pc.B)+fp.D(pc.C))
		case ir.SubD:
			fp.SetD(pc.A, fp.D(pc.B)-fp.D(pc.C))
		case ir.MulD:
			fp.SetD(pc.A, fp.D(pc.B)*fp.D(pc.C))
		case ir.DivD:
			fp.SetD(pc.A, fp.D(pc.B)/fp.D(pc.C))
		case ir.NegD:
			fp.SetD(pc.A, -fp.D(pc.B))

		case ir.I2L:
			fp.SetL(pc.A, int64(fp.I(pc.B)))
		case ir.L2I:
			fp.SetU(pc.A, fp.U(pc.B))
		case ir.I2F:
			fp.SetU(pc.A, math.Float32bits(float32(fp.I(pc.B))))
		case ir.L2F:
			fp.SetU(pc.A, math.Float32bits(float32(fp.L(pc.B))))
		case ir.D2F:
			fp.SetU(pc.A, math.Float32bits(float32(fp.D(pc.B))))
		case ir.I2D:
			fp.SetD(pc.A, float64(fp.I(pc.B)))
		case ir.L2D:
			fp.SetD(pc.A, float64(fp.L(pc.B)))
		case ir.F2D:
			fp.SetD(pc.A, float64(fp.F(pc.B)))
		case ir.I2B:
			fp.SetI(pc.A, int32(int8(fp.I(pc.B))))
		case ir.I2C:
			fp.SetI(pc.A, int32(uint16(fp.I(pc.B))))
		case ir.I2S:
			fp.SetI(pc.A, int32(int16(fp.I(pc.B))))
		case ir.F2I, ir.F2L, ir.D2I, ir.D2L:
			// Go leaves a conversion out of range undefined; Java saturates (JVMS §2.8.3).
			x, most := fp.D(pc.B), int64(math.MaxInt64)
			if pc.Op == ir.F2I || pc.Op == ir.F2L {
				x = float64(fp.F(pc.B))
			}
			if pc.Op == ir.F2I || pc.Op == ir.D2I {
				most = math.MaxInt32
			}
			switch {
			case x >= float64(most):
				fp.SetL(pc.A, most)
			case x > float64(^most):
				fp.SetL(pc.A, int64(x))
			case x < 0:
				fp.SetL(pc.A, ^most)
			default: // NaN
				fp.SetL(pc.A, 0)
			}
		case ir.CmpL:
			order := int32(0)
			if x, y := fp.L(pc.B), fp.L(pc.C); x < y {
				order = -1
			} else if x > y {
				order = 1
			}
			fp.SetI(pc.A, order)
		case ir.CmpFL, ir.CmpFG, ir.CmpDL, ir.CmpDG:
			x, y := fp.D(pc.B), fp.D(pc.C)
			if pc.Op == ir.CmpFL || pc.Op == ir.CmpFG {
				x, y = float64(fp.F(pc.B)), float64(fp.F(pc.C))
			}
			switch {
			case x == y:
				fp.SetI(pc.A, 0)
			case x < y, !(x > y) && (pc.Op == ir.CmpFL || pc.Op == ir.CmpDL):
				fp.SetI(pc.A, -1)
			default:
				fp.SetI(pc.A, 1)
			}

		case ir.IfEq:
			if fp.I(pc.B) == fp.I(pc.C) {
				goto branch
			}
		case ir.IfNe:
			if fp.I(pc.B) != fp.I(pc.C) {
				goto branch
			}
		case ir.IfLt:
			if fp.I(pc.B) < fp.I(pc.C) {
				goto branch
			}
		case ir.IfGe:
			if fp.I(pc.B) >= fp.I(pc.C) {
				goto branch
			}
		case ir.IfEqK:
			if fp.I(pc.B) == pc.Y {
				goto branch
			}
		case ir.IfNeK:
			if fp.I(pc.B) != pc.Y {
				goto branch
			}
		case ir.IfLtK:
			if fp.I(pc.B) < pc.Y {
				goto branch
			}
		case ir.IfGeK:
			if fp.I(pc.B) >= pc.Y {
				goto branch
			}
		case ir.IfEqL:
			if fp.L(pc.B) == fp.L(pc.C) {
				goto branch
			}
		case ir.IfNeL:
			if fp.L(pc.B) != fp.L(pc.C) {
				goto branch
			}
		case ir.IfLtL:
			if fp.L(pc.B) < fp.L(pc.C) {
				goto branch
			}
		case ir.IfGeL:
			if fp.L(pc.B) >= fp.L(pc.C) {
				goto branch
			}
		case ir.IfLtD:
			if fp.D(pc.B) < fp.D(pc.C) {
				goto branch
			}
		case ir.IfNotLtD:
			if !(fp.D(pc.B) < fp.D(pc.C)) {
				goto branch
			}
		case ir.IfLeD:
			if fp.D(pc.B) <= fp.D(pc.C) {
				goto branch
			}
		case ir.IfNotLeD:
			if !(fp.D(pc.B) <= fp.D(pc.C)) {
				goto branch
			}
		case ir.Goto:
			goto branch
		case ir.TableSwitch:
			pc = skip(pc, int(1+min(fp.U(pc.B)-uint32(pc.X), uint32(pc.Y)))*ir.InsnSize)
			goto branch
		case ir.LookupSwitch:
			wanted, low, high := fp.I(pc.B), 1, int(pc.Y)+1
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
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.SetI(pc.A, int32(*(*int8)(element(array, i, 1))))
		case ir.LoadC:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.SetI(pc.A, int32(*(*uint16)(element(array, i, 2))))
		case ir.LoadS:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.SetI(pc.A, int32(*(*int16)(element(array, i, 2))))
		case ir.LoadI:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.SetU(pc.A, *(*uint32)(element(array, i, 4)))
		case ir.LoadL:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			fp.SetL(pc.A, *(*int64)(element(array, i, 8)))
		case ir.StoreB:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			v := uint8(fp.U(pc.A))
			if *(*heap.ShapeID)(array) == t.booleanArray {
				v &= 1
			}
			*(*uint8)(element(array, i, 1)) = v
		case ir.StoreS:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			*(*uint16)(element(array, i, 2)) = uint16(fp.U(pc.A))
		case ir.StoreI:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			*(*uint32)(element(array, i, 4)) = fp.U(pc.A)
		case ir.StoreL:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			*(*int64)(element(array, i, 8)) = fp.L(pc.A)
		case ir.StoreRef:
			array, i := address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X)
			if array == base || i >= length(array) {
				goto leave
			}
			if v := fp.U(pc.A); v != 0 {
				actual, target = t.classAt(address(base, v)), t.classAt(array).Component
				goto subtype
			}
			*(*uint32)(element(array, i, heap.RefSize)) = 0
		case ir.Length:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			fp.SetU(pc.A, length(object))

		case ir.GetB:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			fp.SetI(pc.A, int32(*(*int8)(unsafe.Add(object, pc.X))))
		case ir.GetC:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			fp.SetI(pc.A, int32(*(*uint16)(unsafe.Add(object, pc.X))))
		case ir.GetS:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			fp.SetI(pc.A, int32(*(*int16)(unsafe.Add(object, pc.X))))
		case ir.GetI:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			fp.SetU(pc.A, *(*uint32)(unsafe.Add(object, pc.X)))
		case ir.GetL:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			fp.SetL(pc.A, *(*int64)(unsafe.Add(object, pc.X)))
		case ir.PutZ:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			*(*uint8)(unsafe.Add(object, pc.X)) = uint8(fp.U(pc.A) & 1)
		case ir.PutB:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			*(*uint8)(unsafe.Add(object, pc.X)) = uint8(fp.U(pc.A))
		case ir.PutS:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			*(*uint16)(unsafe.Add(object, pc.X)) = uint16(fp.U(pc.A))
		case ir.PutI:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			*(*uint32)(unsafe.Add(object, pc.X)) = fp.U(pc.A)
		case ir.PutL:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			*(*int64)(unsafe.Add(object, pc.X)) = fp.L(pc.A)
		case ir.PutRef:
			object := address(base, fp.U(pc.B))
			if object == base {
				goto leave
			}
			slot := unsafe.Add(object, pc.X)
			*(*uint32)(slot) = fp.U(pc.A)
			*card(base, slot) = heap.CardDirty
		case ir.GetStaticB:
			fp.SetI(pc.A, int32(*(*int8)(unsafe.Add(address(base, uint32(pc.Y)), pc.X))))
		case ir.GetStaticI:
			fp.SetU(pc.A, *(*uint32)(unsafe.Add(address(base, uint32(pc.Y)), pc.X)))
		case ir.GetStaticL:
			fp.SetL(pc.A, *(*int64)(unsafe.Add(address(base, uint32(pc.Y)), pc.X)))
		case ir.PutStaticI:
			*(*uint32)(unsafe.Add(address(base, uint32(pc.Y)), pc.X)) = fp.U(pc.A)
		case ir.PutStaticL:
			*(*int64)(unsafe.Add(address(base, uint32(pc.Y)), pc.X)) = fp.L(pc.A)
		case ir.PutStaticRef:
			slot := unsafe.Add(address(base, uint32(pc.Y)), pc.X)
			*(*uint32)(slot) = fp.U(pc.A)
			*card(base, slot) = heap.CardDirty
		case ir.GetVolatile, ir.GetStaticVolatile:
			holder := uint32(pc.Y)
			if pc.Op == ir.GetVolatile {
				holder = fp.U(pc.B)
				if holder == 0 {
					goto leave
				}
			}
			// Go has no narrow atomics, so a narrow field is cut out of its aligned word.
			slot := unsafe.Add(address(base, holder), pc.X&^3)
			word := atomic.LoadUint32((*uint32)(slot)) >> (uint32(pc.X) & 3 * 8)
			switch classfile.Kind(pc.Aux) {
			case classfile.Boolean, classfile.Byte:
				fp.SetI(pc.A, int32(int8(word)))
			case classfile.Char:
				fp.SetI(pc.A, int32(uint16(word)))
			case classfile.Short:
				fp.SetI(pc.A, int32(int16(word)))
			case classfile.Long, classfile.Double:
				fp.SetL(pc.A, atomic.LoadInt64((*int64)(slot)))
			default:
				fp.SetU(pc.A, word)
			}
		case ir.PutVolatile, ir.PutStaticVolatile:
			holder := uint32(pc.Y)
			if pc.Op == ir.PutVolatile {
				holder = fp.U(pc.B)
				if holder == 0 {
					goto leave
				}
			}
			slot := unsafe.Add(address(base, holder), pc.X)
			switch kind := classfile.Kind(pc.Aux); kind {
			case classfile.Long, classfile.Double:
				atomic.StoreInt64((*int64)(slot), fp.L(pc.A))
			case classfile.Int, classfile.Float:
				atomic.StoreUint32((*uint32)(slot), fp.U(pc.A))
			case classfile.Reference:
				atomic.StoreUint32((*uint32)(slot), fp.U(pc.A))
				*card(base, slot) = heap.CardDirty
			default:
				if heap.WeaklyOrdered {
					t.fence.Order()
				}
				switch kind {
				case classfile.Boolean:
					*(*uint8)(slot) = uint8(fp.U(pc.A) & 1)
				case classfile.Byte:
					*(*uint8)(slot) = uint8(fp.U(pc.A))
				default:
					*(*uint16)(slot) = uint16(fp.U(pc.A))
				}
				t.fence.Order()
			}

		case ir.Alloc:
			span := (*heap.Span)(unsafe.Add(unsafe.Pointer(t.spans), uintptr(pc.Aux)*8))
			object := span.Next
			if object+heap.Ref(pc.Y) > span.End {
				goto leave
			}
			span.Next = object + heap.Ref(pc.Y)
			*(*int32)(address(base, uint32(object))) = pc.X
			if heap.WeaklyOrdered {
				t.fence.Order()
			}
			fp.SetU(pc.A, uint32(object))
		case ir.AllocArray:
			units := (uint64(fp.U(pc.B))<<(pc.Aux&3) + heap.ElementsOffset + 7) >> heap.RefShift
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
			*(*uint32)(unsafe.Add(address(base, uint32(array)), heap.LengthOffset)) = fp.U(pc.B)
			if heap.WeaklyOrdered {
				t.fence.Order()
			}
			fp.SetU(pc.A, uint32(array))

		case ir.Cast:
			if object := fp.U(pc.B); object != 0 {
				actual, target = t.classAt(address(base, object)), (*class.Class)(pointer(pc))
				if actual != target {
					goto subtype
				}
			}
		case ir.Instance:
			if object := fp.U(pc.B); object != 0 {
				actual, target = t.classAt(address(base, object)), (*class.Class)(pointer(pc))
				goto subtype
			}
			fp.SetU(pc.A, 0)

		case ir.MonitorEnter:
			object := address(base, fp.U(pc.B))
			if racing || object == base || !atomic.CompareAndSwapUint32((*uint32)(unsafe.Add(object, heap.LockOffset)), 0, t.lockID) {
				goto leave
			}
		case ir.MonitorExit:
			object := address(base, fp.U(pc.B))
			if racing || object == base || !atomic.CompareAndSwapUint32((*uint32)(unsafe.Add(object, heap.LockOffset)), t.lockID, 0) {
				goto leave
			}

		case ir.Probe:
		case ir.Call:
			callee = (*class.Code)(pointer(pc))
			goto call
		case ir.CallNonNull:
			if fp.U(pc.B) == 0 {
				goto leave
			}
			callee = (*class.Code)(pointer(pc))
			goto call
		case ir.CallVirtual:
			// A class that is not in the profile goes to the driver, which adds it.
			if receiver, profile := address(base, fp.U(pc.B)), pc.Y; profile != ir.ManyReceivers && receiver != base {
				if id := *(*ir.ClassID)(receiver); id != ir.ClassID(profile) {
					if profile > 0 {
						goto leave
					}
					if pair := (*ir.ReceiverPair)(unsafe.Add(unsafe.Pointer(pc), -profile)); id != pair[0] && id != pair[1] {
						goto leave
					}
				}
			}
			key = uint32(pc.X)
			goto dispatch
		case ir.CallSite:
			site := (*class.CallSite)(pointer(pc))
			if pc.Aux != 0 && fp.U(pc.B) == 0 {
				goto leave
			}
			fp.SetU(pc.B+pc.C, uint32(site.Appendix))
			callee = site.Code
			goto call
		case ir.CallHandle, ir.CallMember:
			if pc.X != 0 && fp.U(pc.B) == 0 {
				goto leave
			}
			member := fp.U(pc.B + pc.C - 1)
			if pc.Op == ir.CallHandle {
				form := *(*uint32)(unsafe.Add(address(base, fp.U(pc.B)), t.handles.Form))
				member = *(*uint32)(unsafe.Add(address(base, form), t.handles.Entry))
			}
			id := *(*uint64)(unsafe.Add(address(base, member), t.handles.Target))
			method := &t.classes[id>>16%heap.MaxShapes].Methods[uint16(id)]
			if pc.Aux != 0 {
				key = method.Selector.Load()
				if key == 0 {
					goto leave
				}
				goto dispatch
			}
			callee = method.Translated.Load()
			if callee == nil {
				goto leave
			}
			goto call

		case ir.Return:
			result := fp.L(pc.B)
			pc = t.stack.Top.Caller
			*(*uintptr)(unsafe.Pointer(&t.stack.Top)) += frame.RecordSize
			fp.P = unsafe.Add(fp.P, -int(pc.B)*8)
			fp.SetL(pc.A, result)
		case ir.ReturnConst:
			result := wide(pc)
			pc = t.stack.Top.Caller
			*(*uintptr)(unsafe.Pointer(&t.stack.Top)) += frame.RecordSize
			fp.P = unsafe.Add(fp.P, -int(pc.B)*8)
			fp.SetL(pc.A, result)
		case ir.ReturnVoid:
			if heap.WeaklyOrdered { // A constructor's final fields must be seen before the object is (JLS §17.5).
				t.fence.Order()
			}
			pc = t.stack.Top.Caller
			*(*uintptr)(unsafe.Pointer(&t.stack.Top)) += frame.RecordSize
			fp.P = unsafe.Add(fp.P, -int(pc.B)*8)

		case ir.Intrinsic:
			b := pc.B
			switch id := intrinsic.ID(pc.Aux); id {
			case intrinsic.Nothing:
				if fp.U(b) == 0 {
					goto leave
				}
			case intrinsic.ObjectInit:
				if fp.U(b) == 0 || t.classAt(address(base, fp.U(b))).Finalizable {
					goto leave
				}
			case intrinsic.SameBits:
				fp.SetL(pc.A, fp.L(b))
			case intrinsic.GetClass:
				if fp.U(b) == 0 {
					goto leave
				}
				fp.SetU(pc.A, uint32(t.classAt(address(base, fp.U(b))).Mirror))
			case intrinsic.CurrentThread:
				fp.SetU(pc.A, uint32(t.Self))
			case intrinsic.SquareRoot:
				fp.SetD(pc.A, math.Sqrt(fp.D(b)))
			case intrinsic.MinInt:
				fp.SetI(pc.A, min(fp.I(b), fp.I(b+1)))
			case intrinsic.MaxInt:
				fp.SetI(pc.A, max(fp.I(b), fp.I(b+1)))
			case intrinsic.MinLong:
				fp.SetL(pc.A, min(fp.L(b), fp.L(b+1)))
			case intrinsic.MaxLong:
				fp.SetL(pc.A, max(fp.L(b), fp.L(b+1)))
			case intrinsic.AbsInt:
				fp.SetI(pc.A, max(fp.I(b), -fp.I(b)))
			case intrinsic.AbsDouble:
				fp.SetL(pc.A, fp.L(b)&math.MaxInt64)
			case intrinsic.LeadingZeros32:
				fp.SetI(pc.A, int32(32-bits.Len32(fp.U(b))))
			case intrinsic.LeadingZeros64:
				fp.SetI(pc.A, int32(64-bits.Len64(uint64(fp.L(b)))))
			case intrinsic.TrailingZeros32:
				fp.SetI(pc.A, int32(bits.TrailingZeros32(fp.U(b))))
			case intrinsic.TrailingZeros64:
				fp.SetI(pc.A, int32(bits.TrailingZeros64(uint64(fp.L(b)))))
			case intrinsic.Fence:
				t.fence.Order()
			case intrinsic.InGo:
				goto leave
			case intrinsic.StringLength, intrinsic.CharAt:
				text := address(base, fp.U(b))
				if text == base {
					goto leave
				}
				value := address(base, *(*uint32)(unsafe.Add(text, pc.X)))
				if value == base {
					goto leave
				}
				n, latin1 := length(value), false
				if pc.Y != 0 {
					latin1 = *(*byte)(unsafe.Add(text, pc.Y)) == 0
					if !latin1 {
						n /= 2
					}
				}
				switch i := fp.U(b + 1); {
				case id == intrinsic.StringLength:
					fp.SetU(pc.A, n)
				case i >= n:
					goto leave
				case latin1:
					fp.SetU(pc.A, uint32(*(*uint8)(element(value, i, 1))))
				default:
					fp.SetU(pc.A, uint32(*(*uint16)(element(value, i, 2))))
				}
			default: // Unsafe's accesses, whose arguments are the receiver, an object or null, and an offset.
				if fp.U(b) == 0 || fp.U(b+1) == 0 {
					goto leave
				}
				slot := unsafe.Add(address(base, fp.U(b+1)), fp.L(b+2))
				switch id {
				case intrinsic.Get32:
					fp.SetU(pc.A, *(*uint32)(slot))
				case intrinsic.Get64:
					fp.SetL(pc.A, *(*int64)(slot))
				case intrinsic.GetVolatile32:
					fp.SetU(pc.A, atomic.LoadUint32((*uint32)(slot)))
				case intrinsic.GetVolatile64:
					fp.SetL(pc.A, atomic.LoadInt64((*int64)(slot)))
				case intrinsic.Put32:
					*(*uint32)(slot) = fp.U(b + 3)
				case intrinsic.Put64:
					*(*int64)(slot) = fp.L(b + 3)
				case intrinsic.PutReference:
					*(*uint32)(slot) = fp.U(b + 3)
					*card(base, slot) = heap.CardDirty
				case intrinsic.PutVolatileRef:
					atomic.StoreUint32((*uint32)(slot), fp.U(b+3))
					*card(base, slot) = heap.CardDirty
				case intrinsic.Add32:
					fp.SetU(pc.A, atomic.AddUint32((*uint32)(slot), fp.U(b+3))-fp.U(b+3))
				case intrinsic.Add64:
					fp.SetL(pc.A, atomic.AddInt64((*int64)(slot), fp.L(b+3))-fp.L(b+3))
				case intrinsic.Swap64:
					answer = atomic.CompareAndSwapInt64((*int64)(slot), fp.L(b+3), fp.L(b+4))
					goto answered
				case intrinsic.SwapRef:
					answer = atomic.CompareAndSwapUint32((*uint32)(slot), fp.U(b+3), fp.U(b+4))
					*card(base, slot) = heap.CardDirty
					goto answered
				default:
					answer = atomic.CompareAndSwapUint32((*uint32)(slot), fp.U(b+3), fp.U(b+4))
					goto answered
				}
			}

		default:
			goto leave
		}
		continue

	branch:
		pc = skip(pc, int(pc.X)-ir.InsnSize)
		t.budget--
		if t.budget < 0 {
			goto tick
		}
		continue

	dispatch: // Calls what key selects in the receiver's class.
		{
			receiver := address(base, fp.U(pc.B))
			if receiver == base {
				goto leave
			}
			table := t.classAt(receiver).Cache.Load()
			for i, mask := key, table.Key.Load(); ; i++ {
				a := entryAt(table, i&mask)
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
			window, top := unsafe.Add(fp.P, uintptr(pc.B)*8), unsafe.Add(unsafe.Pointer(t.stack.Top), -frame.RecordSize)
			if uintptr(window)+callee.FrameBytes-uintptr(top) > t.stack.Limit {
				goto leave
			}
			*(*frame.RawRecord)(top) = frame.RawRecord{Caller: uintptr(unsafe.Pointer(pc)), Code: uintptr(unsafe.Pointer(callee))}
			*(*uintptr)(unsafe.Pointer(&t.stack.Top)) = uintptr(top)
			pc, fp.P = skip(callee.Entry, -ir.InsnSize), window
			t.budget--
			if t.budget < 0 || callee.Compiled != t.uncompiled {
				t.arrived = true
				goto tick
			}
			continue
		}

	subtype: // Finishes an instruction that needs to know whether class is a subtype of target.
		if depth := target.Depth; depth < class.DisplaySize {
			answer = actual.Display[depth] == target
		} else {
			table, key := actual.Cache.Load(), uint32(target.Test)
			for i, mask := key, table.Key.Load(); ; i++ {
				a := entryAt(table, i&mask)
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
				slot := element(address(base, fp.U(pc.B)), fp.U(pc.C)+uint32(pc.X), heap.RefSize)
				*(*uint32)(slot) = fp.U(pc.A)
				*card(base, slot) = heap.CardDirty
			}
			continue
		}
	answered:
		if answer {
			fp.SetU(pc.A, 1)
		} else {
			fp.SetU(pc.A, 0)
		}
	}
tick:
	pc = skip(pc, ir.InsnSize)
leave:
	// As plain words, since Go's write barrier is a call. The class keeps the code alive.
	*(*uintptr)(unsafe.Pointer(&t.stack.PC)) = uintptr(unsafe.Pointer(pc))
	*(*uintptr)(unsafe.Pointer(&t.stack.FP)) = uintptr(fp.P)
}
