package jni

import (
	"fmt"
	"os"

	"gojava/internal/heap"
)

func throwObject(e *Env, a call) (word, error) {
	e.pending = e.object(a, 1)
	return ok, nil
}

func throwNew(e *Env, a call) (word, error) {
	exception, message := e.class(a, 1), a.pointer(2)
	descriptor, args := "()V", []heap.Value(nil)
	if message != 0 {
		text, err := e.decode(message.Bytes())
		if err != nil {
			return failed, err
		}
		descriptor, args = "(Ljava/lang/String;)V", []heap.Value{text.Value()}
	}
	thrown, err := e.Construct(exception, descriptor, args...)
	if err != nil {
		return ok, err // HotSpot throws that instead, and does not tell.
	}
	e.pending = thrown
	return ok, nil
}

func exceptionOccurred(e *Env, _ call) (word, error) { return e.local(e.pending, nil) }

func exceptionCheck(e *Env, _ call) (word, error) { return truth(e.pending != heap.Null), nil }

func exceptionClear(e *Env, _ call) (word, error) {
	e.pending = heap.Null
	return 0, nil
}

func exceptionDescribe(e *Env, _ call) (word, error) {
	thrown := e.pending
	if thrown == heap.Null {
		return 0, nil
	}
	e.Keep(thrown)
	e.pending = heap.Null
	fmt.Fprintf(os.Stderr, "Exception in thread \"%s\" ", e.Name())
	if _, err := e.CallVirtual(thrown, "printStackTrace()V"); err != nil {
		fmt.Fprintf(os.Stderr, ". Uncaught exception of type %v.", e.Classes.ClassOf(thrown))
	}
	return 0, nil
}

func fatalError(e *Env, a call) (word, error) {
	message := "FATAL ERROR in native method: " + a.pointer(1).Text()
	fmt.Println(message)
	for frame := range e.Frames() {
		if !e.Hides(frame.Method) {
			fmt.Printf("\tat %v\n", frame)
		}
	}
	e.vm.Supervisor.CrashedInC(e.Env, message)
	return 0, nil
}
