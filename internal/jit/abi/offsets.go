package abi

import (
	"unsafe"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/ir"
)

// Offsets in a Context.
const (
	ContextLimit     = int32(unsafe.Offsetof(Context{}.Limit))
	ContextSelf      = int32(unsafe.Offsetof(Context{}.Self))
	ContextLockID    = int32(unsafe.Offsetof(Context{}.LockID))
	ContextSpans     = int32(unsafe.Offsetof(Context{}.Spans))
	ContextClasses   = int32(unsafe.Offsetof(Context{}.Classes))
	ContextHeapBase  = int32(unsafe.Offsetof(Context{}.HeapBase))
	ContextBudget    = int32(unsafe.Offsetof(Context{}.Budget))
	ContextSP        = int32(unsafe.Offsetof(Context{}.SP))
	ContextFP        = int32(unsafe.Offsetof(Context{}.FP))
	ContextStop      = int32(unsafe.Offsetof(Context{}.Stop))
	ContextHelper    = int32(unsafe.Offsetof(Context{}.Helper))
	ContextOperands  = int32(unsafe.Offsetof(Context{}.Operands))
	ContextAnswer    = int32(unsafe.Offsetof(Context{}.Answer))
	ContextResult    = int32(unsafe.Offsetof(Context{}.Result))
	ContextCallee    = int32(unsafe.Offsetof(Context{}.Callee))
	ContextTarget    = int32(unsafe.Offsetof(Context{}.Target))
	ContextEntry     = int32(unsafe.Offsetof(Context{}.Entry))
	ContextFault     = int32(unsafe.Offsetof(Context{}.Fault))
	ContextRegisters = int32(unsafe.Offsetof(Context{}.Registers))
	ContextGoSP      = int32(unsafe.Offsetof(Context{}.GoSP))
	ContextGoFP      = int32(unsafe.Offsetof(Context{}.GoFP))
	ContextGoPC      = int32(unsafe.Offsetof(Context{}.GoPC))
)

// Offsets in a Context, of the stubs' addresses.
const (
	StubExit              = int32(unsafe.Offsetof(Context{}.Stubs)) + int32(unsafe.Offsetof(Stubs{}.Exit))
	StubInterpret         = int32(unsafe.Offsetof(Context{}.Stubs)) + int32(unsafe.Offsetof(Stubs{}.Interpret))
	StubSubtype           = int32(unsafe.Offsetof(Context{}.Stubs)) + int32(unsafe.Offsetof(Stubs{}.Subtype))
	StubCountType         = int32(unsafe.Offsetof(Context{}.Stubs)) + int32(unsafe.Offsetof(Stubs{}.CountType))
	StubHelp              = int32(unsafe.Offsetof(Context{}.Stubs)) + int32(unsafe.Offsetof(Stubs{}.Help))
	StubInvalidatedReturn = int32(unsafe.Offsetof(Context{}.Stubs)) + int32(unsafe.Offsetof(Stubs{}.InvalidatedReturn))
	StubFromGo            = int32(unsafe.Offsetof(Context{}.Stubs)) + int32(unsafe.Offsetof(Stubs{}.FromGo))
)

// Offsets in a class.Class.
const (
	ClassDisplay      = int32(unsafe.Offsetof(class.Class{}.Display))
	ClassDepth        = int32(unsafe.Offsetof(class.Class{}.Depth))
	ClassTest         = int32(unsafe.Offsetof(class.Class{}.Test))
	ClassCache        = int32(unsafe.Offsetof(class.Class{}.Cache))
	ClassComponent    = int32(unsafe.Offsetof(class.Class{}.Component))
	ClassMirror       = int32(unsafe.Offsetof(class.Class{}.Mirror))
	ClassMethods      = int32(unsafe.Offsetof(class.Class{}.Methods))
	ClassSuper        = int32(unsafe.Offsetof(class.Class{}.Super))
	ClassFlags        = int32(unsafe.Offsetof(class.Class{}.Flags))
	ClassKind         = int32(unsafe.Offsetof(class.Class{}.Kind))
	ClassFinalizable  = int32(unsafe.Offsetof(class.Class{}.Finalizable))
	ClassID           = int32(unsafe.Offsetof(class.Class{}.ID))
	ClassSize         = int32(unsafe.Offsetof(class.Class{}.Size))
	ClassArray        = int32(unsafe.Offsetof(class.Class{}.Array))
	ClassState        = int32(class.StateOffset)
	ClassModifiers    = int32(class.ModifiersOffset)
	ClassStrength     = int32(class.ShapeOffset) + int32(unsafe.Offsetof(heap.Shape{}.Strength))
	ClassIsArray      = int32(class.ShapeOffset) + int32(unsafe.Offsetof(heap.Shape{}.Array))
	ClassElementShift = int32(class.ShapeOffset) + int32(unsafe.Offsetof(heap.Shape{}.ElementShift))
	ClassElementRefs  = int32(class.ShapeOffset) + int32(unsafe.Offsetof(heap.Shape{}.ElementRefs))
)

// Offsets in a class.CacheEntry, and its size.
const (
	EntryKey       = int32(unsafe.Offsetof(class.CacheEntry{}.Key))
	EntryIsSubtype = int32(unsafe.Offsetof(class.CacheEntry{}.IsSubtype))
	EntryCode      = int32(unsafe.Offsetof(class.CacheEntry{}.Code))
	EntrySize      = int32(unsafe.Sizeof(class.CacheEntry{}))
)

// Offsets in a class.Method, and its size.
const (
	MethodTranslated = int32(unsafe.Offsetof(class.Method{}.Translated))
	MethodSelector   = int32(unsafe.Offsetof(class.Method{}.Selector))
	MethodSize       = int32(unsafe.Sizeof(class.Method{}))
)

// Offsets in a class.Code, of the addresses to call.
const (
	CodeCompiled = int32(unsafe.Offsetof(class.Code{}.Compiled))
	CodeDirect   = int32(unsafe.Offsetof(class.Code{}.Direct))
)

// Offsets in an ir.Types, which starts with its rows.
const (
	RowClass    = int32(unsafe.Offsetof(ir.TypeRow{}.Class))
	RowCount    = int32(unsafe.Offsetof(ir.TypeRow{}.Count))
	RowSize     = int32(unsafe.Sizeof(ir.TypeRow{}))
	TypesOthers = int32(unsafe.Offsetof(ir.Types{}.Others))
	TypesNulls  = int32(unsafe.Offsetof(ir.Types{}.Nulls))
)

// Offsets in a heap.Span, and its size.
const (
	SpanNext = int32(unsafe.Offsetof(heap.Span{}.Next))
	SpanEnd  = int32(unsafe.Offsetof(heap.Span{}.End))
	SpanSize = int32(unsafe.Sizeof(heap.Span{}))
	// SpanQueued leads from one of a heap.Allocator's Spans to the span that is queued after it.
	SpanQueued = int32(unsafe.Offsetof(heap.Allocator{}.Queued) - unsafe.Offsetof(heap.Allocator{}.Spans))
)

// Offsets in a Java object.
const (
	ObjectShape   = heap.ShapeOffset
	ObjectLock    = heap.LockOffset
	ArrayLength   = heap.LengthOffset
	ArrayElements = heap.ElementsOffset
)

// CardTable is the offset of the card table from the heap's base.
const CardTable = heap.CardTableOffset

// Machine code scales an index by these sizes with a shift. A change of either fails to compile here.
func _() {
	var exactly [1]struct{}
	_ = exactly[EntrySize-16]
	_ = exactly[SpanSize-8]
}
