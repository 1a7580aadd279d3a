package guard

import (
	"slices"
	"strings"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/throw"
)

// This file is conditional constant propagation over bytecode.

// maxSlots bounds the work on one method: the slots of all the frames that are copied.
const maxSlots = 1 << 20

// An outcome is what a method does. If it met no presence test, nothing else is kept.
type outcome struct {
	tested   bool
	executed []bool // By offset.
	result   possible
	thrown   throw.Class // What a test throws out of the method.
	stores   map[*class.Field]possible
}

// An evaluation is one that is under way. A frame is a method's locals, and then its operands.
type evaluation struct {
	*Analysis
	invocation
	outcome
	code        classfile.Code
	pool        *classfile.Pool
	frames      map[int][]value // Where control flow joins.
	joins       []bool
	work        []int
	frame       []value
	thrownFrame []value // A buffer.
	next        []int   // Likewise.
	spent       int
	broken      bool // The code is unverifiable, too large, or has subroutines.

	// heedsDeclarations lets a ClassNotFoundException come only from where the Java language allows. Other
	// languages throw it undeclared, so code that this leaves out must not be excused.
	heedsDeclarations bool
}

func (a *Analysis) evaluate(in invocation) *outcome {
	if depth, ok := a.testless[in.method]; in.depth > maxDepth || ok && in.text == "" && in.depth >= depth {
		return &a.untested
	}
	if known := a.outcomes[in]; known != nil {
		return known
	}
	e := evaluation{Analysis: a, invocation: in, pool: &in.method.Class.File.Pool}
	e.code, _ = in.method.Code()
	if len(e.code.Bytes) == 0 || in.text == "" && !e.mayTest() {
		a.testless[in.method] = in.depth
		return &a.untested
	}
	e.run()
	o := &a.untested
	if e.tested && !e.broken {
		o = new(e.outcome)
	}
	a.outcomes[in] = o
	return o
}

// mayTest reports whether the method has any instruction that can bring in the outcome of a test. It
// needs no frames, and so costs far less than running, which it spares most methods.
func (e *evaluation) mayTest() bool {
	for use := range e.code.Uses() {
		if e.bringsTest(use) {
			return true
		}
	}
	return false
}

func (e *evaluation) bringsTest(use classfile.Use) bool {
	if IsClassName(e.pool.String(use.Index)) || e.namesAbsentClass(use.Op, use.BCI) {
		return true
	}
	_, descriptor := e.pool.NameAndType(e.pool.NameAndTypeOf(use.Index))
	if !holdsTests(descriptor[strings.LastIndexByte(descriptor, ')')+1:]) {
		return false
	}
	if use.Op == classfile.OpGetstatic || use.Op == classfile.OpGetfield {
		return e.valueOf(e.resolveField(use.Op, use.Index)).truth != unknown
	}
	callee := e.Callee(e.method.Class, use.Op, use.Index)
	return callee != nil && (findsMethod(callee) || e.call(callee, nil).tested)
}

func (e *evaluation) run() {
	bytes := e.code.Bytes
	e.executed, e.joins, e.frames = make([]bool, len(bytes)), make([]bool, len(bytes)), map[int][]value{}
	e.frame = make([]value, e.code.MaxLocals, int(e.code.MaxLocals)+int(e.code.MaxStack))
	if e.text != "" && e.slot < len(e.frame) {
		e.frame[e.slot] = value{truth: nonzero, text: e.text}
	}
	e.flowTo(0, e.frame)
	for len(e.work) > 0 && !e.broken {
		bci := e.work[len(e.work)-1]
		e.work = e.work[:len(e.work)-1]
		e.frame = append(e.frame[:0], e.frames[bci]...)
		e.block(bci)
	}
}

// block executes instructions for as long as each has only the next as its successor.
func (e *evaluation) block(bci int) {
	for !e.broken {
		length := classfile.InstructionLength(e.code.Bytes, bci)
		if length == 0 {
			e.broken = true
			return
		}
		e.spend(1)
		e.executed[bci] = true
		next := e.step(bci)
		if len(next) != 1 || next[0] != bci+length || next[0] < len(e.joins) && e.joins[next[0]] {
			for _, target := range next {
				e.flowTo(target, e.frame)
			}
			return
		}
		bci = next[0]
	}
}

func (e *evaluation) spend(slots int) {
	e.spent += slots
	e.broken = e.broken || e.spent > maxSlots
}

func (e *evaluation) flowTo(bci int, frame []value) {
	e.spend(1 + len(frame))
	known, visited := e.frames[bci]
	switch {
	case e.broken || bci < 0 || bci >= len(e.joins) || visited && len(known) != len(frame):
		e.broken = true
	case !visited:
		e.frames[bci], e.joins[bci] = slices.Clone(frame), true
		e.work = append(e.work, bci)
	default:
		changed := false
		for i, v := range frame {
			joined := known[i].join(v)
			changed = changed || joined != known[i]
			known[i] = joined
		}
		if changed {
			e.work = append(e.work, bci)
		}
	}
}

func (e *evaluation) flowToHandler(h classfile.Handler) {
	e.thrownFrame = append(append(e.thrownFrame[:0], e.frame[:e.code.MaxLocals]...), value{truth: nonzero})
	e.flowTo(int(h.Target), e.thrownFrame)
}
