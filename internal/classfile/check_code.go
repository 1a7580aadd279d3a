package classfile

import (
	"encoding/binary"
	"slices"
)

// maxCodeLength is the length of the longest method (JVMS §4.7.3).
const maxCodeLength = 65535

// checkCode reads a Code attribute. The instructions themselves are the verifier's business.
func (p *parser) checkCode(parameterSlots int) {
	_, locals, length := p.codeSizes(p.pool)
	maxLocals := int(locals)
	if parameterSlots > maxLocals {
		p.malformed("Arguments can't fit into locals")
	}
	if length == 0 || length > maxCodeLength {
		p.malformed("Invalid method Code length %d", length)
	}
	p.bytes(length)
	p.checkHandlers(length)
	hasStackMap := false
	variables, generic := p.variables[:0], p.generic[:0]
	p.attributeTable("Invalid code attribute name index %d", func(a attribute) {
		switch {
		case a.name == "LineNumberTable":
			p.checkLines(a, length)
		case a.name == "LocalVariableTable":
			variables = p.localVariables(variables, a, length, maxLocals)
		case a.name == "LocalVariableTypeTable" && p.file.Major >= Java5:
			generic = p.localVariables(generic, a, length, maxLocals)
		case a.name == "StackMapTable" && p.file.Major >= Java6:
			if hasStackMap {
				p.malformed("Multiple StackMapTable attributes")
			}
			hasStackMap = true
		}
	})
	p.variables, p.generic = variables, generic
	if len(variables) > 0 && p.file.Major >= Java5 {
		p.matchLocalVariables(variables, generic)
	}
}

func (p *parser) checkHandlers(codeLength int) {
	for table := (reader{rest: p.bytes(8 * int(p.u2()))}); len(table.rest) > 0; {
		switch h := table.handler(); {
		case h.Start >= h.End || int(h.End) > codeLength:
			p.malformed("Illegal exception table range")
		case int(h.Target) >= codeLength:
			p.malformed("Illegal exception table handler")
		case h.CatchType != 0 && p.pool.Tag(h.CatchType) != TagClass:
			p.malformed("Catch type in exception table has bad constant type")
		}
	}
}

func (p *parser) checkLines(a attribute, codeLength int) {
	n := int(p.u2())
	if a.length != 2+4*n {
		p.malformed("LineNumberTable attribute has wrong length")
	}
	for table := p.bytes(4 * n); len(table) >= 4; table = table[4:] {
		if int(binary.BigEndian.Uint16(table)) >= codeLength {
			p.malformed("Invalid pc in LineNumberTable")
		}
	}
}

// localVariables checks a table of local variables (JVMS §4.7.13, §4.7.14), and appends it to list.
func (p *parser) localVariables(list []variableID, a attribute, codeLength, maxLocals int) []variableID {
	n := int(p.u2())
	if a.length != 2+localVariableSize*n {
		p.malformed("%s has wrong length", a.name)
	}
	isGeneric := a.name != "LocalVariableTable"
	for table := p.bytes(localVariableSize * n); len(table) > 0 && !p.short; table = table[localVariableSize:] {
		v := firstVariable(table)
		switch {
		case v.start() >= codeLength:
			p.malformed("Invalid start_pc %d in %s", v.start(), a.name)
		case v.start()+v.length() > codeLength:
			p.malformed("Invalid length %d in %s", v.length(), a.name)
		case p.texts.known(v.name(), asFieldName) && p.texts.known(v.descriptor, asFieldDescriptor):
		case p.pool.Tag(v.name()) != TagUtf8:
			p.malformed("Name index %d in %s has bad constant type", v.name(), a.name)
		case p.pool.Tag(v.descriptor) != TagUtf8:
			p.malformed("Signature index %d in %s has bad constant type", v.descriptor, a.name)
		case isGeneric:
			p.checkFieldName(v.name())
		default:
			p.checkFieldSignature(v.name(), v.descriptor)
		}
		last := v.slot()
		if !isGeneric && last == maxLocals-1 {
			last += KindOf(p.pool.Utf8(v.descriptor)).Slots() - 1
		}
		if last >= maxLocals {
			p.malformed("Invalid index %d in %s", v.slot(), a.name)
		}
		list = append(list, v.variableID)
	}
	return list
}

// matchLocalVariables checks that no variable is listed twice, and that each generic one is listed plainly too.
func (p *parser) matchLocalVariables(variables, generic []variableID) {
	if fewAndMatching(variables, generic) {
		return
	}
	isGeneric := make(map[variableID]bool, len(variables))
	for _, v := range variables {
		if _, listed := isGeneric[v]; listed {
			p.malformed("Duplicated LocalVariableTable attribute entry for '%s'", p.pool.Utf8(v.name()))
		}
		isGeneric[v] = false
	}
	for _, v := range generic {
		if again, listed := isGeneric[v]; !listed {
			p.fail("LVTT entry for '%s' in class file %s does not match any LVT entry", p.pool.Utf8(v.name()), p.Name)
		} else if again {
			p.malformed("Duplicated LocalVariableTypeTable attribute entry for '%s'", p.pool.Utf8(v.name()))
		}
		isGeneric[v] = true
	}
}

// fewAndMatching compares each variable with every other, which for most methods is quicker than a map.
func fewAndMatching(variables, generic []variableID) bool {
	const few = 48
	if len(variables) > few {
		return false
	}
	for i, v := range variables {
		if slices.Contains(variables[:i], v) {
			return false
		}
	}
	for i, v := range generic {
		if !slices.Contains(variables, v) || slices.Contains(generic[:i], v) {
			return false
		}
	}
	return true
}
