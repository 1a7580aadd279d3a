package classfile

// A Line is an entry of a LineNumberTable.
type Line struct{ Start, Number int }

// Lines returns the entries of the code's LineNumberTables, in file order.
func (c Code) Lines() (lines []Line) {
	for name, contents := range c.Attributes.All() {
		if name != "LineNumberTable" {
			continue
		}
		r := reader{rest: contents}
		for n := r.u2(); n > 0 && len(r.rest) >= 4; n-- {
			lines = append(lines, Line{int(r.u2()), int(r.u2())})
		}
	}
	return lines
}

// A Variable is a local variable of the source.
type Variable struct {
	Start, Length, Slot int
	Name, Descriptor    string
	Signature           string // Empty unless its type is generic.
}

// Variables returns the entries of the code's LocalVariableTables, in file order.
func (c Code) Variables() (variables []Variable) {
	pool := c.Attributes.pool
	isText := func(i Index) bool { return int(i) < pool.Len() && pool.Tag(i) == TagUtf8 && pool.Utf8(i) != "" }
	signatures := map[[2]int]string{}
	if r, ok := c.Attributes.open("LocalVariableTypeTable"); ok {
		for n := r.u2(); n > 0 && len(r.rest) >= localVariableSize; n-- {
			if v := firstVariable(r.bytes(localVariableSize)); isText(v.descriptor) {
				signatures[[2]int{v.start(), v.slot()}] = pool.Utf8(v.descriptor)
			}
		}
	}
	for v := range c.localVariables {
		if isText(v.name()) && isText(v.descriptor) {
			variables = append(variables, Variable{
				v.start(), v.length(), v.slot(), pool.Utf8(v.name()), pool.Utf8(v.descriptor), signatures[[2]int{v.start(), v.slot()}],
			})
		}
	}
	return variables
}

// Raw returns the pool's entries as the class file has them.
func (p *Pool) Raw() []byte {
	last := Index(p.Len() - 1)
	if p.Tag(last) == 0 { // The upper half of a long or double.
		last--
	}
	length := 5
	switch p.Tag(last) {
	case TagUtf8:
		length = 3 + len(p.Utf8(last))
	case TagClass, TagString, TagMethodType:
		length = 3
	case TagMethodHandle:
		length = 4
	case TagLong, TagDouble:
		length = 9
	}
	return p.data[p.offsets[1] : int(p.offsets[last])+length]
}
