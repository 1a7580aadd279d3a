// Package jdwp lets a debugger control the VM through the Java Debug Wire Protocol.
//
// The [Agent] serves one debugger at a time, on a thread of its own. It runs each command while the world
// is stopped, so requests and suspend counts change only then, and Java threads read them without a lock.
// Those threads come here through [interp.Debugger]. A breakpoint goes like this:
//
//	agent's thread                     a Java thread
//	EventRequest.Set arms the method
//	                                   Reached: the request matches
//	                                   stops the world, suspends threads, queues the event
//	                                   Heed: blocks
//	StackFrame.GetValues reads it
//	ObjectReference.InvokeMethod       wakes, calls the method, suspends again, replies, blocks
//	VirtualMachine.Resume              wakes, and returns to the interpreter
//
// The agent loads no class, and runs no Java code but what the debugger invokes or a redefinition needs.
package jdwp

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"gojava/internal/config"
	"gojava/internal/exec"
	"gojava/internal/heap"
	"gojava/internal/inspect"
	"gojava/internal/java"
	"gojava/internal/jdwp/wire"
)

// A VM is what the agent needs of the virtual machine as a whole.
type VM interface {
	// Halt ends the VM at once.
	Halt(t *java.Env, status int)
	// StoppedHeap returns the heap for inspection. The world is stopped.
	StoppedHeap() *inspect.Heap
}

// An Agent is the debugger's representative in one VM. It implements [interp.Debugger].
type Agent struct {
	config  *config.Config
	options config.Debugger // With the port that is in use.
	vm      VM
	threads *exec.Threads
	own     *exec.JavaThread
	dying   atomic.Bool

	session *session // Nil while no debugger is attached. It changes while the world is stopped.
}

// A session is all that the agent knows on behalf of one debugger, and forgets when that leaves.
type session struct {
	*Agent
	conn    *wire.Conn
	objects objectTable

	requests    map[eventKind][]*request
	lastRequest int
	stratum     string // The one that steps follow, or empty for each class's own default.
	suspensions int    // Of the whole VM.

	mu         sync.Mutex // Guards the following. It is held only in Java state, and never at a safepoint.
	debuggees  map[heap.Ref]*debuggee
	lastEvent  uint32
	holding    bool
	heldEvents []wire.Packet
}

// New returns an agent that does nothing until it is started.
func New(c *config.Config, vm VM) *Agent { return &Agent{config: c, options: *c.Debugger, vm: vm} }

// Start begins to listen or connects. If the options say so, it returns only when a debugger lets the main thread go on.
func (a *Agent) Start(threads *exec.Threads, main *exec.JavaThread) (err error) {
	a.threads = threads
	if a.own, err = threads.New(0); err != nil {
		return err
	}
	var listener *net.TCPListener
	var conn *wire.Conn
	main.Blocking(func() {
		if !a.options.Server {
			conn, err = a.dial()
			return
		}
		listener, err = a.listen()
		if err == nil && a.options.Suspend {
			conn, err = a.accept(listener)
		}
	})
	if err != nil {
		return err
	}
	if conn != nil {
		main.StopTheWorld(func() { a.open(conn).announceStart(main) })
	}
	go a.own.Guard(func() { a.run(listener) })
	a.Heed(main.Interpreter)
	a.Started(main.Interpreter) // As under java, the main thread starts after the VM has.
	return nil
}

// run serves one debugger after another.
func (a *Agent) run(listener *net.TCPListener) {
	a.own.Enter()
	var err error
	for {
		if a.session != nil {
			a.session.serve()
			if !a.options.Server || a.dying.Load() {
				break
			}
			a.own.Blocking(func() { listener, err = a.listen() })
		}
		var conn *wire.Conn
		if err == nil {
			a.own.Blocking(func() { conn, err = a.accept(listener) })
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "ERROR: transport error 202: %v\n", err)
			break
		}
		a.own.StopTheWorld(func() { a.open(conn) })
	}
	a.own.Blocking(func() { select {} }) // It may have a Thread object, which must stay a root.
}

func (a *Agent) open(conn *wire.Conn) *session {
	a.session = &session{
		Agent: a, conn: conn, objects: newObjectTable(), requests: map[eventKind][]*request{}, debuggees: map[heap.Ref]*debuggee{},
	}
	return a.session
}

// serve runs commands until the debugger leaves, and then takes back all that it has done to threads and code.
func (s *session) serve() {
	for goesOn := true; goesOn; {
		var p wire.Packet
		var err error
		s.own.Blocking(func() {
			s.conn.AwaitRoom()
			p, err = s.conn.Receive()
		})
		if _, isNetwork := errors.AsType[net.Error](err); err != nil && !isNetwork && !errors.Is(err, io.EOF) {
			fmt.Fprintf(os.Stderr, "ERROR: transport error 202: %v\n", err)
		}
		goesOn = err == nil && (p.IsReply || s.execute(p))
	}
	s.own.Blocking(s.conn.Close) // First, as the program may end as soon as it is let go.
	s.own.StopTheWorld(func() {
		for kind := range s.requests {
			s.clearRequests(kind, func(*request) bool { return true })
		}
		for _, d := range s.debuggees {
			d.suspensions = 1
			d.resume()
		}
		s.session = nil
	})
}

func (a *Agent) address() string {
	return net.JoinHostPort(a.options.Host, strconv.Itoa(a.options.Port))
}

func (a *Agent) dial() (*wire.Conn, error) {
	socket, err := net.DialTimeout("tcp", a.address(), a.options.Timeout)
	if err != nil {
		return nil, fmt.Errorf("connect failed: %w", err)
	}
	return wire.Greet(socket)
}

func (a *Agent) listen() (*net.TCPListener, error) {
	listener, err := net.Listen("tcp", a.address())
	if err != nil {
		return nil, fmt.Errorf("bind failed: %w", err)
	}
	a.options.Port = listener.Addr().(*net.TCPAddr).Port
	if !a.options.Quiet {
		fmt.Printf("Listening for transport dt_socket at address: %d\n", a.options.Port)
	}
	return listener.(*net.TCPListener), nil
}

// accept waits for a debugger, and closes the listener so that a second one is refused.
func (a *Agent) accept(listener *net.TCPListener) (*wire.Conn, error) {
	defer listener.Close()
	if a.options.Timeout > 0 {
		if err := listener.SetDeadline(time.Now().Add(a.options.Timeout)); err != nil {
			return nil, err
		}
	}
	for {
		socket, err := listener.AcceptTCP()
		if err != nil {
			return nil, fmt.Errorf("waiting for a connection: %w", err)
		}
		conn, err := a.admit(socket)
		if err == nil {
			return conn, nil
		}
		fmt.Fprintf(os.Stderr, "Debugger failed to attach: %v\n", err)
	}
}

func (a *Agent) admit(socket *net.TCPConn) (*wire.Conn, error) {
	peer := socket.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
	if a.options.Allow != nil && !slices.ContainsFunc(a.options.Allow, func(p netip.Prefix) bool { return p.Contains(peer) }) {
		return nil, errors.Join(fmt.Errorf("%v is not allowed to connect", peer), socket.Close())
	}
	return wire.Greet(socket)
}
