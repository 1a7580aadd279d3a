package object

import (
	"errors"
	"iter"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/throw"
)

// ThrowableClass is java.lang.Throwable.
const ThrowableClass = "java/lang/Throwable"

// Thrown is a Throwable that already is an object. Whoever holds one must keep Ref rooted.
//
// Its methods read fields and run no Java code, as getMessage and getCause may be the program's own.
type Thrown struct {
	Ref   heap.Ref
	Class *class.Class
}

// ThrownOf returns the error for a Throwable.
func ThrownOf(u *class.Universe, ref heap.Ref) *Thrown { return &Thrown{ref, u.ClassOf(ref)} }

// Raise returns the error that throws an object, as athrow does.
func (t *Mutator) Raise(exception heap.Ref) error {
	if exception == heap.Null {
		return throw.New(throw.NullPointerException, "")
	}
	return ThrownOf(t.Classes, exception)
}

func (e *Thrown) fields(className string) Fields {
	return FieldsOf(e.Class.Universe(), e.Ref, className)
}

// Message returns the Throwable's detail message.
func (e *Thrown) Message() string {
	return GoString(e.Class.Universe(), e.fields(ThrowableClass).Ref("detailMessage"))
}

func (e *Thrown) Error() string { return e.Describe().Error() }

// Describe returns the Throwable's class and message, which refer to no object.
func (e *Thrown) Describe() *throw.Exception {
	return throw.New(throw.Class(e.Class.Name), e.Message())
}

// Backtrace returns the stack that the Throwable has recorded.
func (e *Thrown) Backtrace() Backtrace {
	return BacktraceOf(e.Class.Universe(), e.fields(ThrowableClass).Ref("backtrace"))
}

// causeFields are where a Throwable may keep its cause. In some releases, classes older than chained
// exceptions have a field of their own, which then counts.
var causeFields = [...]struct{ class, field string }{
	{"java/lang/ClassNotFoundException", "ex"},
	{"java/lang/ExceptionInInitializerError", "exception"},
	{"java/lang/reflect/InvocationTargetException", "target"},
	{"java/lang/reflect/UndeclaredThrowableException", "undeclaredThrowable"},
	{"java/security/PrivilegedActionException", "exception"},
	{ThrowableClass, "cause"},
}

// Cause returns the Throwable's cause, or nil.
func (e *Thrown) Cause() *Thrown {
	for _, at := range causeFields {
		if e.Class.Ancestor(at.class) == nil || !e.fields(at.class).Has(at.field) {
			continue
		}
		if cause := e.fields(at.class).Ref(at.field); cause != heap.Null && cause != e.Ref {
			return ThrownOf(e.Class.Universe(), cause)
		}
	}
	return nil
}

// Chain yields the Throwable and then its causes, each once, as they may go in a circle.
func (e *Thrown) Chain() iter.Seq[*Thrown] {
	return func(yield func(*Thrown) bool) {
		seen := map[heap.Ref]bool{}
		for link := e; link != nil && !seen[link.Ref] && yield(link); link = link.Cause() {
			seen[link.Ref] = true
		}
	}
}

// Outermost returns the Java exception that err is, as opposed to its cause: a *throw.Exception or
// a *Thrown. Any other error is returned as it is.
func Outermost(err error) error {
	if e, ok := errors.AsType[*throw.Exception](err); ok {
		return e
	}
	if e, ok := errors.AsType[*Thrown](err); ok {
		return e
	}
	return err
}

// AsThrown returns the object that err is, or nil if it is only a description, whatever its cause is.
func AsThrown(err error) *Thrown {
	thrown, _ := Outermost(err).(*Thrown) //nolint:errorlint // Outermost has unwrapped it.
	return thrown
}

// CauseOf returns the cause of a Java exception in either form, or nil.
func CauseOf(err error) error {
	thrown := AsThrown(err)
	if thrown == nil {
		return errors.Unwrap(err)
	}
	if cause := thrown.Cause(); cause != nil {
		return cause
	}
	return nil
}
