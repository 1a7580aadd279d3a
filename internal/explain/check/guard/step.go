package guard

import (
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// This file has the effect of each instruction on a frame, and follows what it may throw.

// pop returns the top slots. They are valid until the next push.
func (e *evaluation) pop(n int) []value {
	rest := len(e.frame) - n
	if rest < int(e.code.MaxLocals) {
		e.broken = true
		return make([]value, n)
	}
	popped := e.frame[rest:]
	e.frame = e.frame[:rest]
	return popped
}

func (e *evaluation) push(v value, slots int) {
	for range slots {
		e.frame = append(e.frame, v)
	}
}

// step executes an instruction, and returns the successors that are possible.
func (e *evaluation) step(bci int) []int {
	bytes := e.code.Bytes
	op := classfile.Opcode(bytes[bci])
	next := appendSuccessors(e.next[:0], bytes, bci)
	e.next = next
	access, isLocal := localAccessAt(bytes, bci)
	canThrow := !isLocal && (op > classfile.OpSwap || op < classfile.OpPop && op > classfile.OpSipush)
	if canThrow {
		e.spend(len(e.code.Handlers))
		for _, h := range e.code.Handlers {
			if covers(h, bci) && e.pool.ClassName(h.CatchType) != string(throw.ClassNotFoundException) {
				e.flowToHandler(h)
			}
		}
	}
	if e.namesAbsentClass(op, bci) && e.throws(bci, throw.NoClassDefFoundError) {
		return nil
	}
	switch {
	case isLocal:
		e.local(access)
	case op == classfile.OpAconstNull, op == classfile.OpIconst0:
		e.push(value{truth: zero}, 1)
	case op == classfile.OpIconst1:
		e.push(value{truth: nonzero}, 1)
	case op == classfile.OpLdc:
		e.push(e.constant(classfile.Index(bytes[bci+1])), 1)
	case op == classfile.OpLdcW:
		e.push(e.constant(indexAt(bytes, bci)), 1)
	case classfile.OpDup <= op && op <= classfile.OpSwap:
		e.shuffle(op)
	case op == classfile.OpIfeq, op == classfile.OpIfnull:
		return taken(next, e.pop(1)[0].truth, zero)
	case op == classfile.OpIfne, op == classfile.OpIfnonnull:
		return taken(next, e.pop(1)[0].truth, nonzero)
	case op == classfile.OpIfAcmpeq:
		return taken(next, sameness(e.pop(2)), nonzero)
	case op == classfile.OpIfAcmpne:
		return taken(next, sameness(e.pop(2)), zero)
	case op == classfile.OpIreturn, op == classfile.OpAreturn:
		e.result.add(e.pop(1)[0])
	case isReturn(op):
		e.result.add(value{})
	case classfile.OpGetstatic <= op && op <= classfile.OpPutfield:
		e.field(op, indexAt(bytes, bci))
	case classfile.OpInvokevirtual <= op && op <= classfile.OpInvokedynamic:
		if !e.invoke(op, bci) {
			return nil
		}
	default:
		if op == classfile.OpAthrow {
			e.mayThrow(bci)
		}
		pops, pushes, ok := slotsOf(bytes, bci)
		e.broken = e.broken || !ok
		e.pop(pops)
		e.push(value{}, pushes)
	}
	return next
}

// taken narrows a branch's target and next instruction to the one that a known condition leads to.
func taken(next []int, condition, jumpsIf truth) []int {
	switch condition {
	case unknown:
		return next
	case jumpsIf:
		return next[:1]
	default:
		return next[1:]
	}
}

// sameness returns whether two references are the same.
func sameness(pair []value) truth {
	if (pair[0].absent || pair[1].absent) && pair[0].truth != pair[1].truth {
		return zero
	}
	return unknown
}

func (e *evaluation) local(access localAccess) {
	switch {
	case access.slot+max(access.size, 1) > int(e.code.MaxLocals):
		e.broken = true
	case access.stores:
		e.frame[access.slot] = value{}
		copy(e.frame[access.slot:], e.pop(access.size))
	default:
		e.push(e.frame[access.slot], access.size)
	}
}

func (e *evaluation) shuffle(op classfile.Opcode) {
	if op == classfile.OpSwap {
		top := e.pop(2)
		e.frame = append(e.frame, top[1], top[0])
		return
	}
	n := int(op - classfile.OpDup) // The order is dup, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2.
	copied, skipped := n/3+1, n%3
	top := slices.Clone(e.pop(copied + skipped))
	e.frame = append(append(e.frame, top[skipped:]...), top...)
}

func (e *evaluation) constant(i classfile.Index) value {
	switch e.pool.Tag(i) {
	case classfile.TagString:
		return value{truth: nonzero, text: e.pool.String(i)}
	case classfile.TagClass:
		c, _ := e.context.ResolveClass(e.method.Version, i, trace.Constant) // The check itself reports the error.
		return value{truth: nonzero, class: c}
	default:
		return value{}
	}
}

// namesAbsentClass reports whether an instruction in a try block is a test in itself, as "Mapper.class" is.
func (e *evaluation) namesAbsentClass(op classfile.Opcode, bci int) bool {
	var i classfile.Index
	switch {
	case !MayCatch(e.pool, e.code, bci):
	case op == classfile.OpLdc:
		i = classfile.Index(e.code.Bytes[bci+1])
	case op == classfile.OpLdcW, op == classfile.OpNew:
		i = indexAt(e.code.Bytes, bci)
	case op == classfile.OpInvokestatic, op == classfile.OpGetstatic:
		i = e.pool.Member(indexAt(e.code.Bytes, bci)).ClassIndex
	}
	if e.pool.Tag(i) != classfile.TagClass {
		return false
	}
	_, err := e.context.ResolveClass(e.method.Version, i, trace.Constant)
	return err != nil && e.Catches(e.method, bci, throw.NoClassDefFoundError) != Uncaught
}

// throws follows the exception of a test that fails, and reports whether it is one. In the method that
// was asked about, it is only if the method goes on: otherwise the program counts on the class.
func (e *evaluation) throws(bci int, thrown throw.Class) bool {
	handler, caught := e.handlerFor(e.method, e.code, bci, thrown)
	switch {
	case caught && (e.text != "" || recovers(e.pool, e.code, int(handler.Target))):
		e.flowToHandler(handler)
	case e.text == "":
		return false
	default:
		e.thrown = thrown
	}
	e.tested = true
	return true
}

// mayThrow follows a ClassNotFoundException, which only some instructions can throw.
func (e *evaluation) mayThrow(bci int) {
	if e.heedsDeclarations && e.declaresNone(bci) {
		return
	}
	for _, h := range e.code.Handlers {
		if covers(h, bci) {
			e.flowToHandler(h)
		}
	}
}
