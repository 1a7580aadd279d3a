package foreign

import (
	"runtime"
	"unsafe"

	"gojava/internal/class/ccall"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// placeOf returns the register or the bytes of the stack that a location names.
func placeOf(at ccall.Location, f *c.Frame, stack unsafe.Pointer) *uint64 {
	switch at.Area {
	case ccall.IntegerRegister:
		return &f.Ints[at.Index]
	case ccall.FloatRegister:
		return &f.Floats[at.Index]
	case ccall.ExtraRegister:
		return (*uint64)(unsafe.Pointer(&f.Indirect))
	}
	return (*uint64)(unsafe.Add(stack, at.Index))
}

// A convention has the library's numbers for the storage of one processor.
type convention struct {
	stackType, placeholderType int8
	arguments, results         []int32 // Integer registers, in order.
	extra                      int32
}

func hostConvention() convention {
	if runtime.GOARCH == "arm64" {
		return convention{stackType: 2, placeholderType: 3, arguments: []int32{0, 1, 2, 3, 4, 5, 6, 7}, results: []int32{0, 1}, extra: 8}
	}
	const rax, rcx, rdx, rsi, rdi, r8, r9 = 0, 1, 2, 6, 7, 8, 9
	return convention{stackType: 3, placeholderType: 4, arguments: []int32{rdi, rsi, rdx, rcx, r8, r9}, results: []int32{rax, rdx}, extra: rax}
}

// locate decodes the fields of a VMStorage. The integer registers are v.arguments or v.results.
func (v convention) locate(storageType int8, index int32, registers []int32) (ccall.Location, error) {
	const integerType, vectorType = 0, 1
	switch storageType {
	case integerType:
		for i, register := range registers {
			if register == index {
				return ccall.Location{Area: ccall.IntegerRegister, Index: i}, nil
			}
		}
		if index == v.extra {
			return ccall.Location{Area: ccall.ExtraRegister}, nil
		}
	case vectorType:
		return ccall.Location{Area: ccall.FloatRegister, Index: int(index)}, nil
	case v.stackType:
		return ccall.Location{Area: ccall.StackBytes, Index: int(index)}, nil
	case v.placeholderType:
		return ccall.Location{Area: [...]ccall.Area{ccall.TargetAddress, ccall.ReturnBuffer, ccall.CapturedState}[index]}, nil
	}
	return ccall.Location{}, throw.Newf(throw.UnsupportedOperationException, "C calls on %s use no storage %d of type %d", runtime.GOARCH, index, storageType)
}

// locateAll decodes a VMStorage[].
func (v convention) locateAll(t *java.Env, array heap.Ref, registers []int32) ([]ccall.Location, error) {
	storages := heap.Elements[heap.Ref](t.Heap, array)
	all := make([]ccall.Location, len(storages))
	for i, storage := range storages {
		if storage == heap.Null {
			all[i].Area = ccall.BaseOffset
			continue
		}
		fields := t.Fields(storage, abiPackage+"VMStorage")
		storageType := *heap.Field[int8](t.Heap, storage, fields.Offset("type"))
		var err error
		if all[i], err = v.locate(storageType, fields.Int("indexOrOffset"), registers); err != nil {
			return nil, err
		}
	}
	return all, nil
}
