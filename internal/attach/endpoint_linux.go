package attach

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// TempFolder is where tools look, whatever java.io.tmpdir and TMPDIR say.
const TempFolder = "/tmp"

const (
	requestTimeout = time.Minute            // For a tool to send its request.
	acceptPause    = 100 * time.Millisecond // After a failure, such as for want of a descriptor.
)

// An Endpoint is the files and the socket by which tools reach this process.
type Endpoint struct {
	folder string
	pid    string
	handle Handler

	mu       sync.Mutex // Guards the rest, so that no file is made after Close.
	closed   bool
	listener net.Listener
	counters string // The path of that file, once it is made.
}

// NewEndpoint returns an endpoint that has made no files yet. The handler gets a goroutine for each request.
func NewEndpoint(folder string, handle Handler) *Endpoint {
	return &Endpoint{folder: folder, pid: strconv.Itoa(os.Getpid()), handle: handle}
}

func (e *Endpoint) socketPath() string { return filepath.Join(e.folder, ".java_pid"+e.pid) }

// isTrusted reports whether a user may attach.
func isTrusted(uid uint32) bool { return uid == 0 || int(uid) == os.Geteuid() }

// IsRequested reports whether a tool of a trusted user is waiting for the socket.
func (e *Endpoint) IsRequested() bool {
	for _, folder := range []string{".", e.folder} {
		var status unix.Stat_t
		if unix.Lstat(filepath.Join(folder, ".attach_pid"+e.pid), &status) == nil && isTrusted(status.Uid) {
			return true
		}
	}
	return false
}

// Listen makes the socket unless it is there. It makes it anew if a cleaner of temporary files has removed it.
func (e *Endpoint) Listen() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	path := e.socketPath()
	if e.closed {
		return nil
	}
	if e.listener != nil {
		if _, err := os.Lstat(path); err == nil {
			return nil
		}
		if err := e.stopListening(); err != nil {
			return err
		}
	}
	// A tool connects as soon as it sees the name, so the socket gets that only once it listens.
	draft := path + ".tmp"
	if err := remove(draft); err != nil {
		return err
	}
	listener, err := (&net.ListenConfig{Control: makePrivate}).Listen(context.Background(), "unix", draft)
	if err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, listener.Close())
	}
	e.listener = listener
	go e.accept(listener)
	return nil
}

// makePrivate sets the mode of a socket that is not yet bound, which its file then starts with.
func makePrivate(_, _ string, socket syscall.RawConn) error {
	var failure error
	err := socket.Control(func(fd uintptr) { failure = unix.Fchmod(int(fd), 0o600) })
	return errors.Join(err, failure)
}

func (e *Endpoint) accept(listener net.Listener) {
	for {
		connection, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(acceptPause)
		default:
			// A broken connection is for the tool to report, and no business of the program's.
			go func() { _ = e.serve(connection.(*net.UnixConn)) }()
		}
	}
}

func (e *Endpoint) serve(connection *net.UnixConn) (err error) {
	defer func() { err = errors.Join(err, connection.Close()) }()
	uid, err := peerOf(connection)
	if err != nil || !isTrusted(uid) {
		return err
	}
	if err := connection.SetReadDeadline(time.Now().Add(requestTimeout)); err != nil {
		return err
	}
	return answer(connection, e.handle)
}

// peerOf returns the user at the other end, as the kernel knows it.
func peerOf(connection *net.UnixConn) (uid uint32, err error) {
	socket, err := connection.SyscallConn()
	if err != nil {
		return 0, err
	}
	var peer *unix.Ucred
	var failure error
	err = socket.Control(func(fd uintptr) { peer, failure = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	if err != nil || failure != nil {
		return 0, errors.Join(err, failure)
	}
	return peer.Uid, nil
}

// RemoveStaleSocket removes the socket of a killed process that had the same ID, as is usual in a
// container. A tool would take it for this one's, and never send its signal.
func (e *Endpoint) RemoveStaleSocket() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.listener != nil {
		return nil
	}
	return remove(e.socketPath())
}

func (e *Endpoint) stopListening() error {
	listener := e.listener
	e.listener = nil
	return errors.Join(remove(e.socketPath()), listener.Close())
}

// Close removes the files. Requests that are being served go on.
func (e *Endpoint) Close() (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	if e.listener != nil {
		err = e.stopListening()
	}
	if e.counters != "" {
		err = errors.Join(err, remove(e.counters))
		e.counters = ""
	}
	return err
}

// remove removes a file if there is one.
func remove(path string) error {
	if err := unix.Unlink(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &fs.PathError{Op: "remove", Path: path, Err: err}
	}
	return nil
}
