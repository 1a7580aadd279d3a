package wakeup

import (
	"errors"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"gojava/internal/sys/socket"
)

type sleeper struct {
	poller   *Poller
	bell     chan struct{}
	asleep   chan struct{} // Gets a token as a wait begins.
	inKernel bool
}

func newSleeper(p *Poller) *sleeper {
	return &sleeper{poller: p, bell: make(chan struct{}, 1), asleep: make(chan struct{}, 100)}
}

func (s *sleeper) Poller() *Poller { return s.poller }

func (s *sleeper) Blocking(call func()) {
	s.inKernel = true
	call()
}

func (s *sleeper) Signal() {
	select {
	case s.bell <- struct{}{}:
	default:
	}
}

func (s *sleeper) Await(timeout time.Duration, done func() bool) {
	var late <-chan time.Time
	if timeout != 0 {
		late = time.After(timeout)
	}
	s.asleep <- struct{}{}
	for !done() {
		select {
		case <-s.bell:
		case <-late:
			return
		}
	}
}

type polled struct {
	events int16
	err    error
}

// startPoll returns once the poll is waiting.
func startPoll(c *Calls[int], p *Poller, key, fd int, events int16) chan polled {
	s, result := newSleeper(p), make(chan polled, 1)
	go func() {
		occurred, err := c.Poll(key, s, fd, events, socket.Deadline{})
		result <- polled{occurred, err}
	}()
	<-s.asleep
	return result
}

func socketPair(t *testing.T) (near, far int) {
	t.Helper()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	return ends[0], ends[1]
}

func untilItWouldWait(call func(int, []byte) (int, error), fd int) {
	for buffer, err := make([]byte, 64<<10), error(nil); err == nil; {
		_, err = call(fd, buffer)
	}
}

func TestAReaderAndAWriterShareADescriptor(t *testing.T) {
	var c Calls[int]
	var p Poller
	for range 2 { // The second time, the numbers stand for other files.
		near, far := socketPair(t)
		untilItWouldWait(socket.SendNow, near)
		reader, writer := startPoll(&c, &p, 1, near, unix.POLLIN), startPoll(&c, &p, 2, near, unix.POLLOUT)
		untilItWouldWait(socket.SendNow, far)
		if got := <-reader; got != (polled{events: unix.POLLIN}) {
			t.Errorf("the reader got %+v", got)
		}
		untilItWouldWait(socket.ReceiveNow, far)
		if got := <-writer; got != (polled{events: unix.POLLOUT}) {
			t.Errorf("the writer got %+v", got)
		}
		if err := errors.Join(unix.Close(near), unix.Close(far)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAPollEndsWhenWokenOrLate(t *testing.T) {
	var c Calls[int]
	var p Poller
	near, far := socketPair(t)
	defer unix.Close(near)
	defer unix.Close(far)
	woken := startPoll(&c, &p, 1, near, unix.POLLIN)
	c.Wake(1)
	if got := <-woken; !errors.Is(got.err, unix.EINTR) {
		t.Errorf("a poll that was woken got %+v", got)
	}
	if events, err := c.Poll(1, newSleeper(&p), near, unix.POLLIN, socket.After(2)); events != 0 || err != nil {
		t.Errorf("at the deadline: %d, %v", events, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.waiting)+len(c.blocked) != 0 || p.waits.Load() != 0 {
		t.Errorf("left over: %v and %v", p.waiting, c.blocked)
	}
}

func TestWhatEpollRefusesIsPolledInTheKernel(t *testing.T) {
	fd, err := unix.Open(t.TempDir(), unix.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(fd)
	s := newSleeper(new(Poller))
	if err := new(Calls[int]).Await(1, s, fd, unix.POLLIN, socket.Deadline{}); err != nil || !s.inKernel {
		t.Errorf("%v; in the kernel: %v", err, s.inKernel)
	}
}
