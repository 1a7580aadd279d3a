package classfile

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
	var at place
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
			p.once(&at, a, "")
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
	for table := (reader{rest: p.bytes(4 * n)}); len(table.rest) > 0; table.u2() {
		if int(table.u2()) >= codeLength {
			p.malformed("Invalid pc in LineNumberTable")
		}
	}
}

// localVariables checks a table of local variables (JVMS §4.7.13, §4.7.14), and appends it to list.
func (p *parser) localVariables(list []localVariable, a attribute, codeLength, maxLocals int) []localVariable {
	n := int(p.u2())
	if a.length != 2+10*n {
		p.malformed("%s has wrong length", a.name)
	}
	for table := (reader{rest: p.bytes(10 * n)}); len(table.rest) > 0 && !p.short; {
		v := table.localVariable()
		switch {
		case int(v.start) >= codeLength:
			p.malformed("Invalid start_pc %d in %s", v.start, a.name)
		case int(v.start)+int(v.length) > codeLength:
			p.malformed("Invalid length %d in %s", v.length, a.name)
		case p.pool.Tag(v.name) != TagUtf8:
			p.malformed("Name index %d in %s has bad constant type", v.name, a.name)
		case p.pool.Tag(v.descriptor) != TagUtf8:
			p.malformed("Signature index %d in %s has bad constant type", v.descriptor, a.name)
		}
		p.checkFieldName(v.name)
		slots := 1
		if a.name == "LocalVariableTable" {
			p.checkFieldDescriptor(v.name, v.descriptor)
			slots = KindOf(p.pool.Utf8(v.descriptor)).Slots()
		}
		if int(v.slot)+slots > maxLocals {
			p.malformed("Invalid index %d in %s", v.slot, a.name)
		}
		v.descriptor = 0 // It is no part of a variable's identity.
		list = append(list, v)
	}
	return list
}

// matchLocalVariables checks that no variable is listed twice, and that each generic one is listed plainly too.
func (p *parser) matchLocalVariables(variables, generic []localVariable) {
	if len(generic) == 0 && isAscending(variables) {
		return
	}
	isGeneric := make(map[localVariable]bool, len(variables))
	for _, v := range variables {
		if _, listed := isGeneric[v]; listed {
			p.malformed("Duplicated LocalVariableTable attribute entry for '%s'", p.pool.Utf8(v.name))
		}
		isGeneric[v] = false
	}
	for _, v := range generic {
		if again, listed := isGeneric[v]; !listed {
			p.fail("LVTT entry for '%s' in class file %s does not match any LVT entry", p.pool.Utf8(v.name), p.Name)
		} else if again {
			p.malformed("Duplicated LocalVariableTypeTable attribute entry for '%s'", p.pool.Utf8(v.name))
		}
		isGeneric[v] = true
	}
}

// isAscending reports whether each variable has a later slot than the one before, so that no two are the same.
func isAscending(variables []localVariable) bool {
	for i := 1; i < len(variables); i++ {
		if variables[i].slot <= variables[i-1].slot {
			return false
		}
	}
	return true
}
