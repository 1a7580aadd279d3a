package writer

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/classfile"
)

// A Label names an offset within one method.
type Label string

// Code assembles a method's instructions. Its methods return it, so that calls can be chained.
type Code struct {
	MaxStack, MaxLocals int
	Attributes          []Attribute

	pool     *Pool
	bytes    []byte
	labels   map[Label]int
	jumps    []jump
	handlers []handler
	frames   []frame
	err      error
}

// A jump is an operand that will hold the distance from an instruction to a label.
type jump struct {
	from, at, size int
	to             Label
}

type handler struct {
	start, end, target Label
	class              classfile.Index
}

type frame struct {
	at            int
	locals, stack string
}

// Raw appends any bytes.
func (c *Code) Raw(bytes ...byte) *Code {
	c.bytes = append(c.bytes, bytes...)
	return c
}

// Op appends instructions that have no operands.
func (c *Code) Op(ops ...classfile.Opcode) *Code {
	for _, op := range ops {
		c.Raw(byte(op))
	}
	return c
}

// Constant appends an instruction whose operand is a two-byte index.
func (c *Code) Constant(op classfile.Opcode, i classfile.Index) *Code { return c.Op(op).Raw(U2(i)...) }

// Type appends new, anewarray, checkcast or instanceof.
func (c *Code) Type(op classfile.Opcode, class string) *Code {
	return c.Constant(op, c.pool.Class(class))
}

// Local appends a load, store or ret, which is wide if it has to be.
func (c *Code) Local(op classfile.Opcode, slot int) *Code {
	if slot > math.MaxUint8 {
		return c.Op(classfile.OpWide, op).Raw(U2(slot)...)
	}
	return c.Op(op).Raw(byte(slot))
}

// typed returns the member for kind k of the family of instructions whose member for int is given.
func typed(forInt classfile.Opcode, k classfile.Kind) classfile.Opcode {
	return forInt + classfile.Opcode(strings.IndexByte("JFDLV", byte(k))+1)
}

// Load appends the load of a local variable of kind k.
func (c *Code) Load(k classfile.Kind, slot int) *Code {
	return c.Local(typed(classfile.OpIload, k), slot)
}

// LoadParameters appends the loads of a method's parameters, the first of which is in the given slot.
func (c *Code) LoadParameters(descriptor string, slot int) *Code {
	for parameter := range classfile.Parameters(descriptor) {
		kind := classfile.KindOf(parameter)
		c.Load(kind, slot)
		slot += kind.Slots()
	}
	return c
}

// Store appends the store to a local variable of kind k.
func (c *Code) Store(k classfile.Kind, slot int) *Code {
	return c.Local(typed(classfile.OpIstore, k), slot)
}

// Return appends the return of a value of kind k, or of none.
func (c *Code) Return(k classfile.Kind) *Code { return c.Op(typed(classfile.OpIreturn, k)) }

// Field appends getstatic, putstatic, getfield or putfield.
func (c *Code) Field(op classfile.Opcode, class, name, descriptor string) *Code {
	return c.Constant(op, c.pool.Member(classfile.TagFieldref, class, name, descriptor))
}

// Invoke appends a call. For a static or special call of an interface's method, use Constant.
func (c *Code) Invoke(op classfile.Opcode, class, name, descriptor string) *Code {
	if op != classfile.OpInvokeinterface {
		return c.Constant(op, c.pool.Member(classfile.TagMethodref, class, name, descriptor))
	}
	c.Constant(op, c.pool.Member(classfile.TagInterfaceMethodref, class, name, descriptor))
	return c.Raw(byte(classfile.ParameterSlots(descriptor)+1), 0)
}

// Ldc appends the load of a constant that takes one slot.
func (c *Code) Ldc(i classfile.Index) *Code { return c.Constant(classfile.OpLdcW, i) }

// Mark places a label at the next instruction.
func (c *Code) Mark(label Label) *Code {
	if c.labels == nil {
		c.labels = map[Label]int{}
	}
	c.labels[label] = len(c.bytes)
	return c
}

func (c *Code) distance(from, size int, to Label) {
	c.jumps = append(c.jumps, jump{from, len(c.bytes), size, to})
	c.Raw(make([]byte, size)...)
}

// Jump appends a branch, goto or jsr.
func (c *Code) Jump(op classfile.Opcode, to Label) *Code {
	size := 2
	if op == classfile.OpGotoW || op == classfile.OpJsrW {
		size = 4
	}
	from := len(c.bytes)
	c.Op(op).distance(from, size, to)
	return c
}

// A Case is a key of a lookupswitch, with its target.
type Case struct {
	Key int32
	To  Label
}

// Switch appends a lookupswitch, with the cases in the order given.
func (c *Code) Switch(otherwise Label, cases ...Case) *Code {
	from := len(c.bytes)
	c.Op(classfile.OpLookupswitch).Raw(make([]byte, 3-from%4)...).distance(from, 4, otherwise)
	c.Raw(u4(len(cases))...)
	for _, each := range cases {
		c.Raw(u4(int(each.Key))...).distance(from, 4, each.To)
	}
	return c
}

// Catch adds a handler of class, or of everything if class is empty.
func (c *Code) Catch(start, end, target Label, class string) *Code {
	h := handler{start: start, end: end, target: target}
	if class != "" {
		h.class = c.pool.Class(class)
	}
	c.handlers = append(c.handlers, h)
	return c
}

// Frame declares the stack map frame of the next instruction. Types are separated by spaces. Each is
// top, I, F, D, J, null, this (uninitialized), a class, or @ and the label of a new instruction.
func (c *Code) Frame(locals, stack string) *Code {
	c.frames = append(c.frames, frame{len(c.bytes), locals, stack})
	return c
}

func (c *Code) offset(label Label) int {
	at, ok := c.labels[label]
	if !ok {
		c.err = errors.New("label " + strconv.Quote(string(label)) + " was never placed")
	}
	return at
}

func (c *Code) encode() ([]byte, error) {
	for _, j := range c.jumps {
		distance := c.offset(j.to) - j.from
		if j.size == 2 && distance != int(int16(distance)) {
			c.err = errors.New("label " + strconv.Quote(string(j.to)) + " is too far for a short jump")
		}
		copy(c.bytes[j.at:], u4(distance)[4-j.size:])
	}
	b := slices.Concat(U2(c.MaxStack, c.MaxLocals), u4(len(c.bytes)), c.bytes, U2(len(c.handlers)))
	for _, h := range c.handlers {
		b = append(b, U2(c.offset(h.start), c.offset(h.end), c.offset(h.target), int(h.class))...)
	}
	attributes := slices.Clip(c.Attributes)
	if len(c.frames) > 0 {
		attributes = append(attributes, Attribute{"StackMapTable", c.stackMap()})
	}
	return c.pool.appendAttributes(b, attributes), c.err
}

// stackMap writes every frame in full (JVMS §4.7.4).
func (c *Code) stackMap() []byte {
	const fullFrame = 255
	b := U2(len(c.frames))
	previous := -1
	for _, f := range c.frames {
		b = append(append(b, fullFrame), U2(f.at-previous-1)...)
		b = c.appendTypes(c.appendTypes(b, f.locals), f.stack)
		previous = f.at
	}
	return b
}

func (c *Code) appendTypes(b []byte, list string) []byte {
	const objectTag, uninitializedTag = 7, 8
	types := strings.Fields(list)
	b = append(b, U2(len(types))...)
	for _, t := range types {
		if tag := slices.Index([]string{"top", "I", "F", "D", "J", "null", "this"}, t); tag >= 0 {
			b = append(b, byte(tag))
		} else if label, ok := strings.CutPrefix(t, "@"); ok {
			b = append(append(b, uninitializedTag), U2(c.offset(Label(label)))...)
		} else {
			b = append(append(b, objectTag), U2(c.pool.Class(t))...)
		}
	}
	return b
}
