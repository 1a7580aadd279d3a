package wakeup

import (
	"errors"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func pipe(t *testing.T) (r, w int) {
	t.Helper()
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = unix.Close(ends[0]), unix.Close(ends[1]) })
	return ends[0], ends[1]
}

// startRead reads a byte of fd under key, and returns once the call is listed.
func startRead(calls *Calls[string], key string, fd int) <-chan error {
	listed, result := make(chan struct{}, 1), make(chan error, 1)
	go func() {
		result <- calls.Do(key, func() error {
			listed <- struct{}{}
			_, err := unix.Read(fd, make([]byte, 1))
			return err
		})
	}()
	<-listed
	return result
}

func TestWakeEndsOnlyTheCallsUnderItsKey(t *testing.T) {
	var calls Calls[string]
	r, w := pipe(t)
	bystander := startRead(&calls, "other", r)
	for _, woken := range []<-chan error{startRead(&calls, "key", r), startRead(&calls, "key", r)} {
		for len(woken) == 0 {
			calls.Wake("key")
			time.Sleep(time.Millisecond)
		}
		if err := <-woken; !errors.Is(err, unix.EINTR) {
			t.Errorf("woken read = %v; want EINTR", err)
		}
	}
	if _, err := unix.Write(w, []byte{1}); err != nil {
		t.Fatal(err)
	}
	if err := <-bystander; err != nil {
		t.Errorf("read under another key = %v; want its byte", err)
	}
	if len(calls.blocked) != 0 {
		t.Errorf("finished calls are still listed: %v", calls.blocked)
	}
}

func TestOtherInterruptionsAreRetried(t *testing.T) {
	var calls Calls[string]
	calls.Wake("key") // Nothing is in progress, so it must not be remembered.
	results := []error{unix.EINTR, unix.EINTR, unix.EAGAIN}
	err := calls.Do("key", func() (err error) {
		err, results = results[0], results[1:]
		return err
	})
	if !errors.Is(err, unix.EAGAIN) {
		t.Errorf("Do = %v; want EAGAIN", err)
	}
}

func TestDisabledDescriptorIsAtItsEnd(t *testing.T) {
	var d Disabler
	r, _ := pipe(t)
	if err := d.Disable(r); err != nil {
		t.Fatal(err)
	}
	if n, err := unix.Read(r, make([]byte, 1)); n != 0 || err != nil {
		t.Errorf("Read = %d, %v; want the end of the stream", n, err)
	}
}
