package classfile

import (
	"slices"
	"strings"
)

// checkPool checks that constants refer to the right kinds of constant, and then their text (JVMS §4.4).
func (p *parser) checkPool() {
	var room [512]Index
	referring := slices.Grow(room[:0], p.pool.Len())[:p.pool.Len()]
	n := 0
	for i := range referring { // Over half are texts, in no order that a branch could predict.
		referring[n] = Index(i)
		if p.pool.Tag(Index(i)) > TagDouble {
			n++
		}
	}
	for i := 0; i < n && !p.short; i++ {
		p.checkReferences(referring[i])
	}
	for i := 0; i < n && !p.short; i++ {
		p.checkConstant(referring[i])
	}
}

const invalidIndex = "Invalid constant pool index %d"

func (p *parser) checkReferences(i Index) {
	pool := p.pool
	switch pool.Tag(i) {
	case TagClass, TagString, TagMethodType:
		p.expect(pool.operand(i, 0), TagUtf8, invalidIndex)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		p.expect(pool.operand(i, 0), TagClass, invalidIndex)
		p.expect(pool.operand(i, 2), TagNameAndType, invalidIndex)
	case TagNameAndType:
		p.expect(pool.operand(i, 0), TagUtf8, invalidIndex)
		p.expect(pool.operand(i, 2), TagUtf8, invalidIndex)
	case TagDynamic, TagInvokeDynamic:
		p.expect(pool.operand(i, 2), TagNameAndType, invalidIndex)
		p.bootstraps = max(p.bootstraps, int(pool.operand(i, 0))+1)
	case TagMethodHandle:
		p.checkHandleTarget(i)
	}
}

func (p *parser) checkHandleTarget(i Index) {
	kind, member := p.pool.MethodHandle(i)
	tag := p.pool.Tag(member)
	ok, wanted := tag == TagMethodref, "a method"
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		ok, wanted = tag == TagFieldref, "a field"
	case RefInvokeVirtual, RefNewInvokeSpecial:
	case RefInvokeStatic, RefInvokeSpecial:
		ok = ok || tag == TagInterfaceMethodref && p.file.Major >= Java8
	case RefInvokeInterface:
		ok, wanted = tag == TagInterfaceMethodref, "an interface method"
	default:
		p.malformed("Bad method handle kind at constant pool index %d", i)
	}
	if member == 0 || int(member) >= p.pool.Len() {
		p.malformed(invalidIndex, member)
	} else if !ok {
		p.fail(invalidIndex+" in class file %s (not %s)", member, p.Name, wanted)
	}
}

// halves returns the name and descriptor of a member reference or dynamic constant.
func (p *Pool) halves(i Index) (name, descriptor Index) {
	nameAndType := p.operand(i, 2)
	return p.operand(nameAndType, 0), p.operand(nameAndType, 2)
}

func (p *parser) checkConstant(i Index) {
	pool := p.pool
	switch tag := pool.Tag(i); tag {
	case TagClass:
		p.checkClassName(pool.operand(i, 0))
	case TagNameAndType:
		p.checkNameAndType(pool.operand(i, 0), pool.operand(i, 2))
	case TagFieldref, TagDynamic:
		p.checkFieldSignature(pool.halves(i))
	case TagMethodref, TagInterfaceMethodref, TagInvokeDynamic:
		name, descriptor := pool.halves(i)
		if !p.Release.ChecksNameAndTypeAlone() {
			p.checkMethodName(name)
		}
		text := pool.Utf8(name)
		if tag == TagMethodref && strings.HasPrefix(text, "<") && text != InstanceInit {
			p.malformed("Bad method name at constant pool index %d", name)
		}
		p.checkMethodDescriptor(text, descriptor)
	case TagMethodType:
		p.checkMethodDescriptor("", pool.operand(i, 0))
	case TagMethodHandle:
		kind, member := pool.MethodHandle(i)
		name, _ := pool.halves(member)
		switch isInit := pool.Utf8(name) == InstanceInit; {
		case kind == RefNewInvokeSpecial && !isInit:
			p.malformed("Bad constructor name at constant pool index %d", name)
		case kind >= RefInvokeVirtual && kind <= RefInvokeSpecial && isInit:
			p.malformed("Bad method name at constant pool index %d", name)
		}
	}
}

// checkNameAndType checks an entry whether or not anything uses it, as far as the release does.
func (p *parser) checkNameAndType(name, descriptor Index) {
	const empty = "Illegal zero length constant pool entry at %d in class %s"
	text := p.pool.Utf8(descriptor)
	isMethod := strings.HasPrefix(text, "(")
	checksName := p.Release.ChecksNameAndTypeAlone()
	if checksName && text == "" {
		p.fail(empty, descriptor, p.Name)
	} else if checksName && p.pool.Utf8(name) == "" {
		p.fail(empty, name, p.Name)
	}
	switch {
	case !checksName && p.file.Major < Java7:
	case isMethod && checksName:
		p.checkMethodName(name)
		if !p.texts.valid(descriptor, asMethodDescriptor) {
			p.illegalSignature("Method", p.pool.Utf8(name), descriptor)
		}
	case isMethod:
		p.checkMethodDescriptor(p.pool.Utf8(name), descriptor)
	case checksName:
		p.checkFieldSignature(name, descriptor)
	default:
		p.checkFieldDescriptor(name, descriptor)
	}
}

// checkClassName checks array descriptors even when relaxed, because the VM takes them apart.
func (p *parser) checkClassName(i Index) {
	name := p.pool.Utf8(i)
	if p.Relaxed && name != "" && name[0] != '[' || p.texts.valid(i, asClassName) {
		return
	}
	p.checkDimensions(name)
	p.malformed(`Illegal class name "%s"`, name)
}

func (p *parser) checkDimensions(descriptor string) {
	if strings.Contains(descriptor, strings.Repeat("[", MaxDimensions+1)) {
		p.malformed("Array type descriptor has more than 255 dimensions")
	}
}

func (p *parser) checkFieldName(name Index) {
	if !p.Relaxed && !p.texts.valid(name, asFieldName) {
		p.fail(`Illegal field name "%s" in class %s`, p.pool.Utf8(name), p.Name)
	}
}

func (p *parser) checkMethodName(name Index) {
	if !p.Relaxed && !p.texts.valid(name, asMethodName) {
		p.fail(`Illegal method name "%s" in class %s`, p.pool.Utf8(name), p.Name)
	}
}

func (p *parser) checkFieldSignature(name, descriptor Index) {
	p.checkFieldName(name)
	p.checkFieldDescriptor(name, descriptor)
}

func (p *parser) checkFieldDescriptor(name, descriptor Index) {
	if !p.short && !p.texts.valid(descriptor, asFieldDescriptor) {
		p.illegalSignature("Field", p.pool.Utf8(name), descriptor)
	}
}

// checkMethodDescriptor returns the size of the parameters. Initialisers return nothing (JVMS §2.9).
func (p *parser) checkMethodDescriptor(name string, descriptor Index) (slots int) {
	if p.short {
		return 0
	}
	if !p.texts.valid(descriptor, asMethodDescriptor) ||
		strings.HasPrefix(name, "<") && !p.texts.facts[descriptor].void ||
		name == ClassInit && p.Release.ChecksInitMethods() && p.file.Major >= Java7 && p.pool.Utf8(descriptor) != "()V" {
		p.illegalSignature("Method", name, descriptor)
		return 0
	}
	return int(p.texts.facts[descriptor].slots)
}

func (p *parser) illegalSignature(kind, name string, descriptor Index) {
	text := p.pool.Utf8(descriptor)
	p.checkDimensions(text)
	for _, part := range append(slices.Collect(Parameters(text)), ReturnType(text)) {
		name, isClass := strings.CutPrefix(strings.TrimLeft(part, "["), "L")
		name, closed := strings.CutSuffix(name, ";")
		switch {
		case !isClass || !closed || p.file.Major < Java5:
		case p.Release.AllowsEmptyNameParts() && strings.Contains(name, "."):
			p.malformed("Class name contains illegal character '.' in descriptor")
		case !p.Release.AllowsEmptyNameParts() && !p.texts.grammar.internalName(name):
			p.malformed("Class name is empty or contains illegal character in descriptor")
		}
	}
	p.fail(`%s "%s" in class %s has illegal signature "%s"`, kind, name, p.Name, text)
}
