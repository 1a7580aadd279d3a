package build

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/frame"
	"gojava/internal/heap"
	"gojava/internal/ir"
	"gojava/internal/jit/assume"
	"gojava/internal/jit/ssa"
)

// An outcome is one way in which a call has returned. Its block has no terminator yet.
type outcome struct {
	block  *ssa.Block
	result *ssa.Value // Nil if there is none.
}

func (b *builder) invoke() {
	in := b.in
	args := append(make([]*ssa.Value, 0, in.C+1), b.registers[in.B:in.B+in.C]...)
	b.outcomes = nil
	switch in.Op {
	case ir.Call:
		b.callDirect(ir.Pointee[class.Code](&in), args)
	case ir.CallNonNull:
		args[0] = b.nonNull(args[0])
		b.callDirect(ir.Pointee[class.Code](&in), args)
	case ir.CallSite:
		if in.Aux != 0 {
			args[0] = b.nonNull(args[0])
		}
		site := ir.Pointee[class.CallSite](&in)
		b.callDirect(site.Code, append(args, b.f.Object(site.Appendix)))
	case ir.CallVirtual:
		args[0] = b.nonNull(args[0])
		b.countType(args[0])
		b.callVirtual(b.Code.Method.Version.Resolved(b.info().Index).Class, class.Selector(in.X), args)
	case ir.Intrinsic:
		b.callReplaced(args)
	default:
		b.callMember(args)
	}
	b.complete()
}

// returnWith makes the current block an outcome of the call.
func (b *builder) returnWith(result *ssa.Value) {
	b.outcomes, b.block = append(b.outcomes, outcome{b.block, result}), nil
}

// complete goes on after a call.
func (b *builder) complete() {
	var blocks []*ssa.Block
	var results []*ssa.Value
	t := ssa.TypeOf(b.info().Kind)
	for _, o := range b.outcomes {
		if t != ssa.Void && (o.result == nil || o.result.Type != t) {
			b.fail(errTypes)
			return
		}
		if t == ssa.Void || len(b.outcomes) == 1 || !b.goOnAlone(o) {
			blocks, results = append(blocks, o.block), append(results, o.result)
		}
	}
	if len(blocks) == 0 {
		b.block = nil
		return
	}
	if len(blocks) > 1 {
		for i, from := range blocks {
			if t != ssa.Void {
				b.result(results[i])
			}
			b.checkpointEdge(from, b.index+1, b.registers)
		}
	}
	b.join(blocks)
	if t != ssa.Void {
		merged, isPi := b.merge(results)
		if isPi {
			b.block.Append(merged)
		}
		b.result(merged)
	}
}

// goOnAlone takes one of several outcomes past the next instruction, if that only returns its result, or
// branches on what is known of it. So an inlined predicate becomes jumps, not a boolean and a test.
func (b *builder) goOnAlone(o outcome) bool {
	next := b.index + 1
	if b.graph.leaders[next] {
		return false
	}
	b.block = o.block
	b.result(o.result)
	if b.Code.Info[next].Op == ir.Return && b.Code.Insns[next].B == b.in.A {
		if b.caller == nil && o.result.Type == ssa.Ref {
			b.checkpointEdge(o.block, next, b.registers)
		}
		b.giveBack(o.result)
		return true
	}
	target, known := b.outcomeOf(next)
	if known {
		b.goTo(target)
	}
	return known
}

func (b *builder) callDirect(code *class.Code, args []*ssa.Value) {
	b.assume.Compiles(code.Method)
	assume.Loaded(b.assume, code.Method.Class)
	args = args[:len(code.Parameters)]
	for i, kind := range code.Parameters {
		if args[i].Type != ssa.TypeOf(kind) {
			b.fail(errTypes)
			return
		}
	}
	if !code.Probed && b.expand(code.Method, args) {
		return
	}
	if g := b.inlinable(code, args); g != nil {
		b.inline(g, args)
		return
	}
	b.call(code, args)
}

// call builds a call that is not inlined. If the code is nil, the last argument gives it.
func (b *builder) call(code *class.Code, args []*ssa.Value) {
	b.checkpoint(args...)
	v := b.emit(ssa.Call, ssa.TypeOf(b.info().Kind), args...)
	v.Code, v.State = code, b.stateAt(b.index, b.in.B)
	if code != nil && (code.Method.IsNative() || b.Intrinsics.HasRoutine(code.Method)) {
		v.Aux = ssa.ArgumentsInWindow
	}
	if b.expectsThrow() {
		b.catch()
	}
	if v.Type == ssa.Void {
		v = nil
	}
	b.returnWith(v)
}

// callVirtual builds a call through the class or interface named. It finds the callee from what is known of
// the receiver, else from the class hierarchy, else from the profile, else at run time.
func (b *builder) callVirtual(named *class.Class, selector class.Selector, args []*ssa.Value) {
	receivers, complete := b.receivers(args[0], selector)
	if code := b.devirtualize(named, selector, args, receivers, complete); code != nil {
		b.callDirect(code, args)
		return
	}
	b.callEach(receivers, complete, 1, selector, args)
}

// devirtualize returns the code that a call is sure to select, or nil. It may improve the receiver's facts.
func (b *builder) devirtualize(named *class.Class, selector class.Selector, args []*ssa.Value, receivers []share, complete bool) *class.Code {
	facts, root := args[0].Facts, named
	if facts.Exact {
		return facts.Class.CachedCall(selector)
	}
	if facts.Class != nil && !facts.Class.IsInterface() && facts.Class.IsSubtypeOf(named) {
		root = facts.Class
	}
	if root.IsInterface() || root.IsArray() || root.Super == nil {
		return nil
	}
	if only := b.assume.OnlyClass(root); only != nil && only.CachedCall(selector) != nil {
		assume.Loaded(b.assume, only)
		args[0] = b.learnFromHierarchy(args[0], ssa.Exactly(only))
		return only.CachedCall(selector)
	}
	if complete && len(receivers) == 1 && makesVirtualCalls(receivers[0].class.CachedCall(selector)) {
		return nil // A guard tells the receiver's very class, which may make those calls direct too.
	}
	code := b.assume.OnlyImplementation(root, selector)
	if code != nil && !code.Method.Class.IsInterface() {
		args[0] = b.learnFromHierarchy(args[0], ssa.InstanceOf(code.Method.Class))
	}
	return code
}

// learnFromHierarchy is learn for what holds wherever the object is not null, so that it needs no place of its own.
func (b *builder) learnFromHierarchy(object *ssa.Value, facts ssa.Facts) *ssa.Value {
	if object.Op == ssa.Pi && len(object.Args) == 2 {
		return b.learn(object, facts, object.Args[1])
	}
	pi := b.learn(object, facts, nil)
	if pi != object {
		pi.Aux = ssa.Anywhere
	}
	return pi
}

func makesVirtualCalls(code *class.Code) bool {
	for i := range min(len(code.Insns), hotSize) {
		if code.Insns[i].Snapshot().Op == ir.CallVirtual {
			return true
		}
	}
	return false
}

// A class is tested for at a call that has met others too if it makes this share of the receivers.
const (
	leastShare = 0.2
	mostTests  = 3
)

// receivers returns the classes to test for at a virtual call, and whether any other may be left to the interpreter.
func (b *builder) receivers(receiver *ssa.Value, selector class.Selector) (shares []share, complete bool) {
	likely := b.likelyValue(receiver).Facts
	shares, complete = b.shares()
	switch met := b.Code.Insns[b.index].Receivers(); {
	case receiver.Facts.Exact, b.Quick:
		return nil, false
	case likely.Exact:
		shares, complete = []share{{likely.Class, 1}}, true
	case b.in.Op == ir.CallVirtual && len(met) > 0 && (len(shares) == 0 || b.hasTrapped(frame.UnexpectedReceiver)):
		shares, complete = nil, true
		for _, id := range met {
			if c := b.Classes.ClassByID(heap.ShapeID(id)); c != nil && c.IsDefined() {
				shares = append(shares, share{c, 1 / float64(len(met))})
			}
		}
	}
	shares = slices.DeleteFunc(shares, func(s share) bool {
		return receiver.Facts.Class != nil && !s.class.IsSubtypeOf(receiver.Facts.Class)
	})
	possible := len(shares)
	shares = slices.DeleteFunc(shares, func(s share) bool { return s.class.CachedCall(selector) == nil })
	if complete && len(shares) == possible && possible > 0 && possible <= 2 && !b.hasTrapped(frame.UnexpectedReceiver) {
		return shares, true
	}
	shares = slices.DeleteFunc(shares, func(s share) bool { return s.fraction < leastShare })
	return shares[:min(len(shares), mostTests)], false
}

// callEach tests for some classes in turn. Left is the fraction of all receivers that come this far.
func (b *builder) callEach(receivers []share, complete bool, left float64, selector class.Selector, args []*ssa.Value) {
	withReceiver := func(v *ssa.Value) []*ssa.Value { return append([]*ssa.Value{v}, args[1:]...) }
	if len(receivers) == 0 {
		target := b.emitAtState(ssa.Dispatch, ssa.Long, args[0])
		target.Aux = int64(selector)
		b.call(nil, append(slices.Clip(args), target))
		return
	}
	first := receivers[0]
	code := first.class.CachedCall(selector)
	if len(receivers) == 1 && complete {
		b.callDirect(code, withReceiver(b.exactly(args[0], first.class)))
		return
	}
	probability := min(max(first.fraction/max(left, rare), rare), 1-rare)
	b.split(b.classTest(ssa.IsExact, args[0], first.class, 0), probability, func(holds bool) {
		if holds {
			b.callDirect(code, withReceiver(b.asProved(args[0])))
		} else {
			b.callEach(receivers[1:], complete, left-first.fraction, selector, args)
		}
	})
}

// callMember builds invokeBasic and the linkTo methods, which call what a MemberName names.
func (b *builder) callMember(args []*ssa.Value) {
	if b.in.X != 0 {
		args[0] = b.nonNull(args[0])
	}
	isHandle, isVirtual, member := b.in.Op == ir.CallHandle, b.in.Aux != 0, args[0]
	if !isHandle {
		member, args = args[len(args)-1], args[:len(args)-1]
	}
	if k := member.Base(); k.IsConst() && !k.Is(0) && b.callConstantMember(k.Object(), args) {
		return
	}
	target := b.emitAtState(ssa.Member, ssa.Long, member)
	if isHandle {
		target.Aux = 1
	} else if isVirtual {
		target.Become(ssa.Member, member, args[0])
	}
	b.call(nil, append(args, target))
}

func (b *builder) callConstantMember(member heap.Ref, args []*ssa.Value) bool {
	isHandle := b.in.Op == ir.CallHandle
	kind := class.MemberNameClass
	if isHandle {
		kind = class.MethodHandleClass
	}
	if b.Classes.ClassOf(member).Ancestor(kind) == nil {
		return false
	}
	target := assume.MemberTarget(b.assume, b.Classes, member, isHandle)
	if target == nil {
		return false
	}
	for i, arg := range args { // The verifier has not seen that these suit the callee, so its loads must stay below the call.
		if arg.Type == ssa.Ref && !isHandle && !arg.Facts.Exact && !arg.IsConst() {
			pi := b.pi(arg, nil)
			pi.Aux = ssa.Pinned
			args[i] = b.add(pi)
		}
	}
	switch code, selector := target.Translated.Load(), target.Selector.Load(); {
	case b.in.Aux == 0 && code != nil:
		b.callDirect(code, args)
	case b.in.Aux != 0 && selector != 0:
		b.callVirtual(target.Class, class.Selector(selector), args)
	default:
		return false
	}
	return true
}
