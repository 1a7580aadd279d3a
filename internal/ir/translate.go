package ir

import (
	"math"
	"slices"

	"gojava/internal/classfile"
	"gojava/internal/throw"
)

// A Translator turns verified bytecode into register form. It keeps its working memory from one
// method to the next, and serves one goroutine at a time. The zero value is ready to use.
//
// It runs through each reachable block once with a symbolic operand stack. Loading a local or a
// constant emits nothing: the entry remembers where the value is, and whoever pops it reads it
// there. Between blocks every entry is in the temporary of its position.
type Translator struct {
	pool   *classfile.Pool
	code   classfile.Code
	result classfile.Kind // What ireturn narrows to.
	locals
	blocks
	subroutines
	probes

	insns []Insn
	info  []Info
	stack []value
	bci   int
	fresh int // The first instruction that may still be edited: no branch goes to any later one.
	depth int // The greatest height of the stack.
}

// Translate returns the register form of a method that has code, or is native.
func (t *Translator) Translate(m Method) (*Body, error) {
	code, hasCode := m.Method.Code()
	t.pool, t.code, t.result = m.Pool, code, classfile.KindOf(classfile.ReturnType(m.Method.Descriptor))
	expected := len(code.Bytes) / 2 // Growing in steps to the size of a huge initialiser would cost five times the memory.
	t.insns, t.info = slices.Grow(t.insns[:0], expected), slices.Grow(t.info[:0], expected)
	t.stack, t.fresh, t.depth = t.stack[:0], 0, 1
	t.subroutines = subroutines{}
	body := &Body{Parameters: parameterKinds(m.Method)}
	t.scan(body.Parameters, m.Method.Flags.Has(classfile.Synchronized) && m.Method.Name != "<clinit>")

	t.prologue(m)
	t.debuggable = m.Debuggable
	if m.Debuggable {
		t.startProbes(body)
	}
	if hasCode {
		if m.Trusted && t.result != classfile.Void {
			t.result = classfile.Int
		}
		t.translateBlocks()
	} else {
		t.callNative()
	}
	body.Handlers = t.handlers()
	t.patchBranches()

	// One more register than the stack needs leaves room for a call site's appendix.
	body.Locals, body.Registers = Reg(t.count), t.count+t.depth+1
	if body.Registers > math.MaxUint16 {
		return nil, throw.Newf(throw.InternalError, "method %s needs more than %d registers", m.Method.Name, math.MaxUint16)
	}
	body.Insns, body.pairs = withRoomForPairs(t.insns)
	body.Info = slices.Clone(t.info)
	t.pool, t.code = nil, classfile.Code{} // The class must stay free to unload.
	return body, nil
}

func parameterKinds(m *classfile.Method) []classfile.Kind {
	kinds := make([]classfile.Kind, 0, 8)
	if !m.Flags.Has(classfile.Static) && m.Name != "<clinit>" {
		kinds = append(kinds, classfile.Reference)
	}
	for parameter := range classfile.Parameters(m.Descriptor) {
		kinds = append(kinds, classfile.KindOf(parameter))
	}
	return kinds
}

func (t *Translator) prologue(m Method) {
	t.bci = int(NoBCI)
	if m.Hooked {
		t.emit(Insn{Op: Hook}, classfile.Void)
	}
	if t.hasSubroutines {
		for _, r := range t.references {
			t.emit(Insn{Op: Const, A: r}, classfile.Reference)
		}
	}
	if t.synchronized {
		if m.Method.Flags.Has(classfile.Static) {
			t.emit(Insn{Op: Ldc, A: t.lock}, classfile.Reference)
		} else {
			t.emit(Insn{Op: Move, A: t.lock, B: 0}, classfile.Reference)
		}
		t.emit(Insn{Op: MonitorEnter, B: t.lock}, classfile.Void)
	}
}

func (t *Translator) callNative() {
	t.bci = 0
	t.produce(Insn{Op: Native}, t.result)
	t.leave(t.result != classfile.Void)
}

// leave returns from the method, with the top of the stack if it has a result.
func (t *Translator) leave(hasResult bool) {
	in := Insn{Op: ReturnVoid}
	kind := classfile.Void
	if hasResult {
		t.narrow()
		v := t.pop()
		in, kind = Insn{Op: Return, B: v.reg}, v.kind
		if v.constant {
			in = Insn{Op: ReturnConst}.WithWide(v.bits)
		}
	}
	if t.synchronized {
		t.bci = int(NoBCI)
		t.emit(Insn{Op: MonitorExit, B: t.lock}, classfile.Void)
	}
	t.emit(in, kind)
}

// narrow cuts the top of the stack down to the method's result type (JVMS §6.5 ireturn).
func (t *Translator) narrow() {
	top := t.stack[len(t.stack)-1]
	if top.kind == t.result || top.constant && (top.bits == 0 || top.bits == 1) {
		return
	}
	switch t.result {
	case classfile.Boolean:
		t.produce(Insn{Op: AndIK, B: t.popReg(), X: 1}, t.result)
	case classfile.Byte:
		t.unary(I2B, t.result)
	case classfile.Char:
		t.unary(I2C, t.result)
	case classfile.Short:
		t.unary(I2S, t.result)
	}
}

// handlers returns the reachable part of the exception table. A synchronized method gets a last
// entry that unlocks and throws on, so that unwinding needs to know nothing of monitors.
func (t *Translator) handlers() []Handler {
	var handlers []Handler
	for i, h := range t.code.Handlers {
		if t.guarding[i] {
			handlers = append(handlers, Handler{BCI(h.Start), BCI(h.End), h.CatchType, t.blockAt(int(h.Target)).start})
		}
	}
	if t.synchronized {
		handlers = append(handlers, Handler{Start: 0, End: NoBCI, Target: len(t.insns)})
		t.bci = int(NoBCI)
		t.emit(Insn{Op: MonitorExit, B: t.lock}, classfile.Void)
		t.emit(Insn{Op: Throw, B: t.temporary(0)}, classfile.Void)
	}
	return handlers
}

func (t *Translator) emit(in Insn, kind classfile.Kind) {
	t.insns = append(t.insns, in)
	t.info = append(t.info, Info{Op: in.Op, Kind: kind, BCI: BCI(t.bci)})
}

// naming sets the constant that the instruction just emitted refers to.
func (t *Translator) naming(index classfile.Index) { t.info[len(t.info)-1].Index = index }

// last returns the latest instruction if it can still be edited.
func (t *Translator) last() *Insn {
	if len(t.insns) <= t.fresh {
		return nil
	}
	return &t.insns[len(t.insns)-1]
}

func (t *Translator) dropLast() {
	t.insns, t.info = t.insns[:len(t.insns)-1], t.info[:len(t.info)-1]
	t.fresh = len(t.insns)
}

// move emits to = from, as part of the previous move if that has room.
func (t *Translator) move(to, from Reg, kind classfile.Kind) {
	switch last := t.last(); {
	case to == from:
		return
	case last != nil && last.Op == Move:
		last.Op, last.C, last.X = Move2, to, int32(from)
	case last != nil && last.Op == Move2:
		last.Op, last.Y = Move3, int32(to)|int32(from)<<16
	default:
		t.emit(Insn{Op: Move, A: to, B: from}, kind)
		return
	}
	t.info[len(t.info)-1].Op++
}
