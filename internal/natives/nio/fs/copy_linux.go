package fs

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gojava/internal/natives/native"
	"gojava/internal/sys"
)

// copyStep is how much is copied between looks at the flag that cancels a copy.
const copyStep = 1 << 20

// copySteps repeats step until it copies nothing, or Java sets the int at cancelAddress, if there is one.
func copySteps(cancelAddress int64, step func() (int, error)) error {
	for {
		if n, err := step(); n <= 0 || err != nil {
			return err
		}
		if cancelAddress != 0 && atomic.LoadInt32((*int32)(native.Pointer(cancelAddress))) != 0 {
			return unix.ECANCELED
		}
	}
}

func copyThrough(buffer []byte, to, from int, cancelAddress int64) error {
	return copySteps(cancelAddress, func() (int, error) {
		n, err := unix.Read(from, buffer)
		if err != nil {
			return 0, err
		}
		return n, sys.WriteAll(to, buffer[:n])
	})
}

func bufferedCopy(a args) error {
	to, from, buffer, cancelAddress := a.int(0), a.int(1), a.buffer(2), a[4].Long()
	return copyThrough(buffer, to, from, cancelAddress)
}

// transfer tries copy_file_range(2), then copies the rest by reading and writing. The kernel refuses
// some pairs of files and takes others, such as those in /proc, to be empty, so its errors are ignored.
func transfer(a args) error {
	to, from, cancelAddress := a.int(0), a.int(1), a[2].Long()
	err := copySteps(cancelAddress, func() (int, error) {
		n, _ := unix.CopyFileRange(from, nil, to, nil, copyStep, 0)
		return n, nil
	})
	if err != nil {
		return err
	}
	return copyThrough(make([]byte, 32<<10), to, from, cancelAddress)
}
