package jdwp

// An errorCode is the outcome of a command.
type errorCode uint16

const (
	none               errorCode = 0
	invalidThread      errorCode = 10
	invalidThreadGroup errorCode = 11
	threadNotSuspended errorCode = 13
	invalidObject      errorCode = 20
	invalidClass       errorCode = 21
	classNotPrepared   errorCode = 22
	invalidMethodID    errorCode = 23
	invalidLocation    errorCode = 24
	invalidFieldID     errorCode = 25
	invalidFrameID     errorCode = 30
	noMoreFrames       errorCode = 31
	opaqueFrame        errorCode = 32
	typeMismatch       errorCode = 34
	invalidSlot        errorCode = 35
	invalidModule      errorCode = 42
	notImplemented     errorCode = 99
	absentInformation  errorCode = 101
	invalidEventType   errorCode = 102
	illegalArgument    errorCode = 103
	outOfMemory        errorCode = 110
	internalError      errorCode = 113
	alreadyInvoking    errorCode = 502
	invalidIndex       errorCode = 503
	invalidLength      errorCode = 504
	invalidString      errorCode = 506
	invalidClassLoader errorCode = 507
	invalidArray       errorCode = 508
	nativeMethod       errorCode = 511
	invalidCount       errorCode = 512
)

type eventKind byte

const (
	singleStep              eventKind = 1
	breakpoint              eventKind = 2
	exception               eventKind = 4
	threadStart             eventKind = 6
	threadDeath             eventKind = 7
	classPrepare            eventKind = 8
	classUnload             eventKind = 9
	fieldAccess             eventKind = 20
	fieldModification       eventKind = 21
	methodEntry             eventKind = 40
	methodExit              eventKind = 41
	methodExitWithValue     eventKind = 42
	monitorContendedEnter   eventKind = 43
	monitorContendedEntered eventKind = 44
	monitorWait             eventKind = 45
	monitorWaited           eventKind = 46
	vmStart                 eventKind = 90
	vmDeath                 eventKind = 99
)

type suspendPolicy byte

const (
	suspendNone suspendPolicy = iota
	suspendEventThread
	suspendAll
)

// The kinds of modifier in an event request.
const (
	countModifier = 1 + iota
	conditionalModifier
	threadOnly
	classOnly
	classMatch
	classExclude
	locationOnly
	exceptionOnly
	fieldOnly
	stepModifier
	instanceOnly
	sourceNameMatch
	platformThreadsOnly
)

// The sizes and depths of a step.
const (
	stepMin, stepLine           = 0, 1
	stepInto, stepOver, stepOut = 0, 1, 2
)

// The options of an invocation.
const invokeSingleThreaded, invokeNonvirtual = 1, 2

// compositeCommand is the one command that the VM sends: Event.Composite.
const compositeCommand = 64<<8 | 100

// syntheticBits mark a synthetic member among its modifiers.
const syntheticBits = 0xf0000000
