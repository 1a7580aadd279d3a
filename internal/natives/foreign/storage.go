package foreign

import (
	"runtime"
	"unsafe"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/sys/c"
	"gojava/internal/throw"
)

// An area is a part of a C call's frame, or one of the arguments that only the VM sees.
type area uint8

const (
	integerRegister area = iota
	floatRegister
	stackBytes
	extraRegister // On arm64, the address of a large result. On amd64 the count of float registers, which package c sets itself.
	targetAddress
	returnBuffer
	capturedState
	baseOffset // The argument is an offset into the array that the one before it holds.
)

// A location is a VMStorage, decoded.
type location struct {
	area  area
	index int // Of a register among those that carry arguments, or results. On the stack an offset, which Linux aligns to 8.
}

// in returns the register or the bytes of the stack that a location names.
func (l location) in(f *c.Frame, stack unsafe.Pointer) *uint64 {
	switch l.area {
	case integerRegister:
		return &f.Ints[l.index]
	case floatRegister:
		return &f.Floats[l.index]
	case extraRegister:
		return (*uint64)(unsafe.Pointer(&f.Indirect))
	}
	return (*uint64)(unsafe.Add(stack, l.index))
}

// The sizes of registers in a return buffer.
const integerSize, floatSize = 8, 16

// registerSize returns the room that a result takes in a return buffer.
func (l location) registerSize() c.Pointer {
	if l.area == floatRegister {
		return floatSize
	}
	return integerSize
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
func (v convention) locate(storageType int8, index int32, registers []int32) (location, error) {
	const integerType, vectorType = 0, 1
	switch storageType {
	case integerType:
		for i, register := range registers {
			if register == index {
				return location{area: integerRegister, index: i}, nil
			}
		}
		if index == v.extra {
			return location{area: extraRegister}, nil
		}
	case vectorType:
		return location{area: floatRegister, index: int(index)}, nil
	case v.stackType:
		return location{area: stackBytes, index: int(index)}, nil
	case v.placeholderType:
		return location{area: [...]area{targetAddress, returnBuffer, capturedState}[index]}, nil
	}
	return location{}, throw.Newf(throw.UnsupportedOperationException, "C calls on %s use no storage %d of type %d", runtime.GOARCH, index, storageType)
}

// locateAll decodes a VMStorage[].
func (v convention) locateAll(t *java.Env, array heap.Ref, registers []int32) ([]location, error) {
	storages := heap.Elements[heap.Ref](t.Heap, array)
	all := make([]location, len(storages))
	for i, storage := range storages {
		if storage == heap.Null {
			all[i].area = baseOffset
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
