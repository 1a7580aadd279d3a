package sys

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// signalledReader signals a kernel thread ahead of each small read.
type signalledReader struct {
	io.Reader
	thread int
}

func (r signalledReader) Read(p []byte) (int, error) {
	if err := unix.Tgkill(os.Getpid(), r.thread, unix.SIGURG); err != nil {
		return 0, err
	}
	return r.Reader.Read(p[:min(len(p), 4096)])
}

func pipe(t *testing.T, flags int) (reader *os.File, writer int) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC|flags); err != nil {
		t.Fatal(err)
	}
	reader = os.NewFile(uintptr(ends[0]), "pipe")
	t.Cleanup(func() { _ = reader.Close() })
	return reader, ends[1]
}

func TestSignalsCutNoWriteShort(t *testing.T) {
	data := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It cannot fail.
	for name, write := range map[string]func(fd int) (int, error){
		"write": func(fd int) (int, error) { return Write(fd, data) },
		"writev": func(fd int) (int, error) {
			return Writev(fd, []unix.Iovec{{Base: &data[0], Len: 100}, {}, {Base: &data[100], Len: 500_000}, {Base: &data[500_100], Len: 1<<20 - 500_100}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			reader, fd := pipe(t, 0)
			received, thread := make(chan []byte), unix.Gettid()
			go func() {
				all, _ := io.ReadAll(signalledReader{reader, thread}) // A failure shows in the bytes.
				received <- all
			}()
			n, err := write(fd)
			_ = unix.Close(fd)
			if got := <-received; n != len(data) || err != nil || !bytes.Equal(got, data) {
				t.Errorf("wrote %d, %v, and %d bytes arrived; want all %d, unchanged", n, err, len(got), len(data))
			}
		})
	}
}

func TestNonBlockingWriteMayBeShort(t *testing.T) {
	_, fd := pipe(t, unix.O_NONBLOCK)
	defer unix.Close(fd)
	if n, err := Write(fd, make([]byte, 4<<20)); n <= 0 || n == 4<<20 || err != nil {
		t.Errorf("Write = %d, %v; want what fits in the pipe", n, err)
	}
}

func TestSignalsCutNoReadOfADeviceShort(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	fd, err := unix.Open("/dev/urandom", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(fd)
	thread, done := unix.Gettid(), make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			default:
				_ = unix.Tgkill(os.Getpid(), thread, unix.SIGURG)
			}
		}
	}()
	if n, err := Read(fd, make([]byte, 8<<20)); n != 8<<20 || err != nil {
		t.Errorf("Read = %d, %v; want a full buffer", n, err)
	}
}
