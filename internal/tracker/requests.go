package tracker

import (
	"slices"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/loader"
	"gojava/internal/object"
	"gojava/internal/trace"
)

// This file follows a request for a class from loader to loader. The answer comes back through Java
// code, where the reason would otherwise be lost. When Main's "new Dog" is answered by the application
// loader, the requests at the deepest point are:
//
//	app        Dog   by the VM, for Main.main        hops 0
//	platform   Dog   by loadClass, in frame 7        hops 1
//	bootstrap  Dog   by the VM                       hops 2
//
// Each takes its reason from the one before. The VM's own requests have an explicit end. Of a call to
// loadClass the VM sees the start, and an exception that leaves it, but no return: such a request is over
// once its frame is gone, which the next event finds out.

// A request is a class that is being asked of a loader.
type request struct {
	loader *class.Loader
	name   string
	why    loader.Why
	at     class.Frame
	height int // Of its loadClass frame on the stack, or byVM.
	hops   int // How many loaders have passed it on.
}

const byVM = 0

func (r request) event(kind trace.Kind, err error) loader.Event {
	return loader.Event{Kind: kind, About: class.Subject{Name: r.name, Loader: r.loader}, Why: r.why, Err: err}
}

// BeginRequest implements [loader.Observer].
func (f *Follower) BeginRequest(l *class.Loader, name string, why loader.Why) {
	f.pushOrigin(l, name, why)
	if f.tracker.listener != nil {
		f.dropReturned(name, 0)
		f.push(request{loader: l, name: name, why: why, height: byVM})
	}
}

// EndRequest implements [loader.Observer]. It finds no request if the listener came after BeginRequest.
func (f *Follower) EndRequest() {
	f.popOrigin()
	for i, r := range slices.Backward(f.requests) {
		if r.height == byVM {
			f.requests = slices.Delete(f.requests, i, len(f.requests))
			return
		}
	}
}

// EnterLookup notes that the innermost frame, which asks a loader for a class or resource, has just been entered.
func (f *Follower) EnterLookup(m *class.Method, receiver, name heap.Ref) {
	if m.IsResourceLookup() {
		f.enterResourceLookup(receiver, name)
	} else {
		f.enterLoadClass(receiver, name)
	}
}

func (f *Follower) enterLoadClass(receiver, binaryName heap.Ref) {
	// The library's stand-in for the bootstrap loader only calls the VM, which then reports for itself.
	if binaryName == heap.Null || f.env.Classes.ClassOf(receiver).Name == "jdk/internal/loader/ClassLoaders$BootClassLoader" {
		return
	}
	l, name := f.env.Classes.LoaderOf(receiver), f.env.InternalName(binaryName)
	f.dropReturned(name, 1)
	if outer := f.requestFor(name); !l.IsBoot() && (outer == nil || outer.loader != l) {
		f.push(request{loader: l, name: name, why: loader.Why{Reason: trace.LoadClass}, height: f.height()})
	}
}

// LeaveLoadClass notes that an exception is ending the innermost frame, which is a loadClass method's.
func (f *Follower) LeaveLoadClass(thrown *object.Thrown) {
	height := f.height()
	if i := slices.IndexFunc(f.requests, func(r request) bool { return r.height == height }); i >= 0 {
		f.Report(f.requests[i].event(trace.Miss, thrown))
		f.requests = slices.Delete(f.requests, i, len(f.requests))
	}
}

func (f *Follower) push(r request) {
	if outer := f.requestFor(r.name); outer != nil {
		r.why, r.at, r.hops = outer.why, outer.at, outer.hops+1
	} else {
		r.at = f.responsibleFrame(r.why)
	}
	f.requests = append(f.requests, r)
	f.emit(r.event(trace.Delegate, nil))
}

// requestFor returns the innermost request, if it is for the named class.
func (f *Follower) requestFor(name string) *request {
	if n := len(f.requests); n > 0 && f.requests[n-1].name == name {
		return &f.requests[n-1]
	}
	return nil
}

// dropReturned drops the requests whose loadClass calls have returned, given that the innermost few frames
// are new. One is reported as a miss if its caller's search goes on: that is, if the present event is
// about the same name, or the class is still unknown.
func (f *Follower) dropReturned(name string, newFrames int) {
	open := f.openRequests(newFrames)
	for last := len(f.requests) - 1; last >= open; last-- {
		if r := f.requests[last]; open > 0 && f.requests[open-1].name == r.name && (r.name == name || !sees(r.loader, r.name)) {
			f.emit(r.event(trace.Miss, nil))
		}
		f.requests = slices.Delete(f.requests, last, last+1)
	}
}

// openRequests returns how many requests are still in progress. It goes down the stack until it meets
// the loadClass frame of the innermost one that is.
func (f *Follower) openRequests(newFrames int) int {
	n := len(f.requests)
	if n == 0 || f.requests[n-1].height == byVM {
		return n
	}
	height := f.height()
	highest := height - newFrames // No request above this height is in progress.
	dropHigher := func() {
		for n > 0 && f.requests[n-1].height > highest {
			n--
		}
	}
	for frame := range f.env.Frames() {
		dropHigher()
		if n == 0 || f.requests[n-1].height == byVM || f.requests[n-1].height == height && frame.Method.IsLoadClass() {
			break
		}
		height--
		highest = min(highest, height)
	}
	dropHigher()
	return n
}

// sees reports whether a loader or an ancestor of it has loaded a class.
func sees(l *class.Loader, name string) bool {
	return l != nil && (l.Loaded(name) != nil || sees(l.Parent(), name))
}

// height returns the number of frames on the stack.
func (f *Follower) height() (frames int) {
	for range f.env.Frames() {
		frames++
	}
	return frames
}
