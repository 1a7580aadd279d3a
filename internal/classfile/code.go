package classfile

import (
	"encoding/binary"
	"iter"
)

// Code is a method's Code attribute (JVMS §4.7.3).
type Code struct {
	MaxStack, MaxLocals uint16
	Bytes               []byte
	Handlers            []Handler
	Attributes          Attributes
}

// A Handler catches what the instructions from Start up to End throw. CatchType is zero for any exception.
type Handler struct {
	Start, End, Target uint16
	CatchType          Index
}

// Code decodes the method's Code attribute. Abstract and native methods have none.
func (m *Method) Code() (Code, bool) {
	r, ok := m.Attributes.open("Code")
	if !ok {
		return Code{}, false
	}
	maxStack, maxLocals, length := r.codeSizes(m.Attributes.pool)
	code := Code{MaxStack: maxStack, MaxLocals: maxLocals, Bytes: r.bytes(length)}
	if n := r.count(8); n > 0 {
		code.Handlers = make([]Handler, n)
		for i := range code.Handlers {
			code.Handlers[i] = r.handler()
		}
	}
	code.Attributes = r.attributes(m.Attributes.pool)
	if r.short {
		return Code{}, false
	}
	return code, true
}

// codeSizes reads the head of a Code attribute.
func (r *reader) codeSizes(pool *Pool) (maxStack, maxLocals uint16, length int) {
	if pool.narrowCode {
		return uint16(r.u1()), uint16(r.u1()), int(r.u2())
	}
	return r.u2(), r.u2(), int(r.u4())
}

func (r *reader) handler() Handler { return Handler{r.u2(), r.u2(), r.u2(), r.index()} }

// Line returns the source line of the instruction at bci, or -1. The tables need not be sorted: the
// first entry that starts at bci wins, and failing that the last of those that start closest before it.
func (c Code) Line(bci int) int {
	best, bestStart := -1, 0
	for name, contents := range c.Attributes.All() {
		if name != "LineNumberTable" {
			continue
		}
		r := reader{rest: contents}
		for n := r.u2(); n > 0 && len(r.rest) >= 4; n-- {
			start, line := int(r.u2()), int(r.u2())
			if start == bci {
				return line
			}
			if start < bci && start >= bestStart {
				best, bestStart = line, start
			}
		}
	}
	return best
}

// A localVariable is an entry of a LocalVariableTable or LocalVariableTypeTable.
type localVariable struct {
	variableID
	descriptor Index
}

// A variableID is what tells one variable from another: the entry's start, length, name and slot, from
// the highest 16 bits down. It is one word so that comparing and copying it are one instruction.
type variableID uint64

func (v variableID) start() int  { return int(v >> 48) }
func (v variableID) length() int { return int(uint16(v >> 32)) }
func (v variableID) name() Index { return Index(v >> 16) }
func (v variableID) slot() int   { return int(uint16(v)) }

const localVariableSize = 10

// firstVariable decodes the first entry of a table that has one.
func firstVariable(table []byte) localVariable {
	head, slot := binary.BigEndian.Uint64(table), binary.BigEndian.Uint16(table[8:])
	return localVariable{variableID(head&^0xFFFF | uint64(slot)), Index(head)}
}

// LocalName returns the source name of a local variable at bci, or "". As in HotSpot's messages, a
// variable keeps its name at the offset where its scope ends.
func (c Code) LocalName(slot, bci int) string {
	for v := range c.localVariables {
		if v.slot() == slot && v.start() <= bci && bci <= v.start()+v.length() {
			return c.Attributes.pool.Utf8(v.name())
		}
	}
	return ""
}

// LocalScopes yields the start and length of the code in which each named local variable is in scope.
func (c Code) LocalScopes() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for v := range c.localVariables {
			if !yield(v.start(), v.length()) {
				return
			}
		}
	}
}

func (c Code) localVariables(yield func(localVariable) bool) {
	for name, contents := range c.Attributes.All() {
		if name != "LocalVariableTable" {
			continue
		}
		r := reader{rest: contents}
		size := localVariableSize * int(r.u2())
		for table := r.rest[:min(size, len(r.rest))]; len(table) >= localVariableSize; table = table[localVariableSize:] {
			if !yield(firstVariable(table)) {
				return
			}
		}
	}
}
