package verify

import (
	"fmt"
	"slices"
	"strings"
)

// listCode writes the method's bytes and handlers, for the end of a VerifyError's message.
func (m *method) listCode(b *strings.Builder) {
	const lineLength = 16
	code := m.code.Bytes
	label := bytecodeLine.On(m.release)
	b.WriteString("  Bytecode:\n")
	for at := 0; at <= len(code); at += lineLength {
		var hex []byte
		for pair := range slices.Chunk(code[at:min(at+lineLength, len(code))], 2) {
			hex = fmt.Appendf(hex, " %x", pair)
		}
		fmt.Fprintf(b, label, at, hex)
	}
	if len(m.code.Handlers) > 0 {
		b.WriteString("  Exception Handler Table:\n")
	}
	for _, h := range m.code.Handlers {
		fmt.Fprintf(b, "    bci [%d, %d] => handler: %d\n", h.Start, h.End, h.Target)
	}
}

// listStackMap writes the StackMapTable as it is encoded, up to the first frame that is cut short.
func (m *method) listStackMap(b *strings.Builder) {
	table, _ := m.code.Attributes.Find("StackMapTable")
	if len(table) == 0 {
		return
	}
	b.WriteString("  Stackmap Table:\n")
	c := &cursor{rest: table}
	for n, offset := c.nextPair(), -1; n > 0; n-- {
		form, delta := c.frameHead()
		offset += delta + 1
		name, contents := c.listFrame(form)
		if c.short {
			return
		}
		fmt.Fprintf(b, "    %s(@%d%s)\n", name, offset, contents)
	}
}

func (c *cursor) listFrame(form int) (name, contents string) {
	switch {
	case form < frameOneItem:
		return "same_frame", ""
	case form < frameReserved:
		return "same_locals_1_stack_item_frame", "," + c.listTypes(1)
	case form < frameOneItemExtended:
		c.short = true
		return "", ""
	case form == frameOneItemExtended:
		return "same_locals_1_stack_item_extended", "," + c.listTypes(1)
	case form < frameSameExtended:
		return "chop_frame", fmt.Sprintf(",%d", frameSameExtended-form)
	case form == frameSameExtended:
		return "same_frame_extended", ""
	case form < frameFull:
		return "append_frame", "," + c.listTypes(form-frameSameExtended)
	default:
		return "full_frame", ",{" + c.listTypes(c.nextPair()) + "},{" + c.listTypes(c.nextPair()) + "}"
	}
}

func (c *cursor) listTypes(count int) string {
	names := [...]string{"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis", "Object", "Uninitialized"}
	var types []string
	for ; count > 0 && !c.short; count-- {
		switch tag := c.next(); {
		case tag < tagObject:
			types = append(types, names[tag])
		case tag <= tagUninitialized:
			types = append(types, fmt.Sprintf("%s[#%d]", names[tag], c.nextPair()))
		default:
			types = append(types, "BAD:"+fmt.Sprint(tag))
		}
	}
	return strings.Join(types, ",")
}
