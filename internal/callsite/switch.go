package callsite

import (
	"strconv"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/classfile/writer"
	"gojava/internal/heap"
)

// mostLabels keeps the code of a switch within the reach of its branches.
const mostLabels = 1000

// linkTypeSwitch links a switch on patterns whose labels are all classes or strings. The site takes an object and the label to
// start from, as a guard may have refused an earlier one. It gives the first that matches, -1 for null, or else their number.
func (s *site) linkTypeSwitch() (*class.CallSite, error) {
	const selector, start = 0, 1
	parameters, count := s.typ.Parameters, len(s.arguments)
	if !s.require(len(parameters) == 2 && !parameters[selector].IsPrimitive() && parameters[start].Kind == classfile.Int &&
		s.typ.Result.Kind == classfile.Int && count <= mostLabels) {
		return nil, nil
	}
	file := writer.New("java/lang/CallSite$switch", classfile.ObjectClass)
	var resolved patches
	code := file.Method(classfile.Static, "typeSwitch", "("+objectType+"I)I").Code(2, 2)
	push := func(n int) *writer.Code { return code.Op(classfile.OpSipush).Raw(writer.U2(n)...) }
	code.Load(classfile.Int, start)
	push(count+1).Invoke(classfile.OpInvokestatic, objectsClass, "checkIndex", "(II)I").Op(classfile.OpPop)
	code.Load(classfile.Reference, selector).Jump(classfile.OpIfnull, "null")
	for n := 0; n < count && !s.stopped(); n++ {
		next := writer.Label(strconv.Itoa(n))
		code.Load(classfile.Int, start)
		push(n).Jump(classfile.OpIfIcmpgt, next)
		if s.pool.Tag(s.arguments[0]) == classfile.TagString {
			code.Ldc(file.Pool.String(s.takeString())).Load(classfile.Reference, selector)
			code.Invoke(classfile.OpInvokevirtual, stringClass, "equals", "("+objectType+")Z")
		} else if label := s.resolveClass(s.take(classfile.TagClass)); label != nil {
			code.Load(classfile.Reference, selector).Type(classfile.OpInstanceof, resolved.nameOf(&file.Pool, label))
		}
		code.Jump(classfile.OpIfeq, next)
		push(n).Return(classfile.Int).Mark(next)
	}
	if s.stopped() {
		return nil, s.err
	}
	push(count).Return(classfile.Int)
	code.Mark("null").Op(classfile.OpIconstM1).Return(classfile.Int)
	c, err := defineInBoot(s.t, file, resolved)
	if err == nil {
		err = s.t.KeepWithVersion(s.version, c.Mirror)
	}
	if err != nil {
		return nil, err
	}
	return s.calling(&c.Methods[0], heap.Null)
}
