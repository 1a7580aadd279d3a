package sys

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	// ownThreads is how many kernel threads Go and the VM use beyond one for each processor: Go's
	// monitor, poller and signal threads, the VM's hidden threads, those that are changing jobs, and the
	// one that can always be borrowed.
	ownThreads = 9
	// borrowCost is the reservations that a borrower takes. After a system call, Go may run the goroutine
	// elsewhere before its kernel thread is idle again, so the next borrower may need another.
	borrowCost = 2
	// ampleTasks is the room under the limits that other processes are not expected to use up soon.
	ampleTasks = 1024
)

// A ThreadBudget keeps Go from running into a limit on processes ("ulimit -u", or a cgroup's
// pids.max). Go makes a kernel thread whenever a goroutine blocks in a system call and no idle one
// is at hand, and ends the process if it cannot. So each goroutine that may block gets a
// reservation before it starts, when a refusal can still be reported.
//
// Far from the limits a reservation is only counted. Near them the kernel threads are made at once,
// before another process takes the room, and Go keeps them idle until it needs them.
//
// The zero value is ready to use.
type ThreadBudget struct {
	mu       sync.Mutex
	reserved int64
	covered  int64 // How many reservations the last look at the limits found room for.
	borrowed int   // How many callers of Borrow have their reservations.
	waiting  int   // How many wait for them.
	freed    sync.Cond
}

// Reserve sets a kernel thread aside, or fails with EAGAIN.
func (b *ThreadBudget) Reserve() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.coverMore(1)
	if b.reserved >= b.covered {
		return unix.EAGAIN
	}
	b.reserved++
	return nil
}

func (b *ThreadBudget) coverMore(n int64) {
	if b.reserved+n > b.covered {
		b.covered = max(b.covered, cover(b.reserved+n))
	}
}

// Release ends a reservation.
func (b *ThreadBudget) Release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reserved--
	b.freed.Signal()
}

// Borrow is Reserve for the length of a system call. At the limit it waits its turn, rather than fail. There
// is always room for one borrower.
func (b *ThreadBudget) Borrow() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting == 0 && b.borrowed > 0 { // Otherwise a look at the limits is in vain, or needless.
		b.coverMore(borrowCost)
	}
	if b.freed.L == nil {
		b.freed.L = &b.mu
	}
	for b.borrowed > 0 && b.reserved+borrowCost > b.covered {
		b.waiting++
		b.freed.Wait()
		b.waiting--
	}
	b.reserved += borrowCost
	b.borrowed++
}

// Return ends a Borrow.
func (b *ThreadBudget) Return() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reserved -= borrowCost
	b.borrowed--
	b.freed.Signal()
}

// cover tries to find room for some reservations, and returns how many it found room for, or 0. That is
// a fraction more than was wanted, if possible, so that the limits are seldom read.
func cover(wanted int64) int64 {
	processors := int64(runtime.GOMAXPROCS(0))
	possible := kernelThreads() + tasksLeft(wanted+processors+ownThreads+ampleTasks)
	if share := max(possible/8, 2); processors > share {
		processors = share // A large machine's processors would use up a small limit.
		runtime.GOMAXPROCS(int(share))
	}
	// While makeKernelThreads runs, each processor may start one more than was asked for.
	spare := possible - wanted - 2*processors - ownThreads
	switch {
	case spare >= ampleTasks:
		return wanted + min(spare/2, ampleTasks)
	case spare < 0:
		return 0
	}
	wanted += min(spare/2, wanted/8+4)
	makeKernelThreads(wanted + processors + ownThreads)
	return wanted
}

// kernelThreads returns how many kernel threads Go has, busy or idle.
func kernelThreads() int64 {
	n, _ := runtime.ThreadCreateProfile(nil)
	return int64(n)
}

// makeKernelThreads occupies idle kernel threads, one after the other, until Go has a total.
func makeKernelThreads(total int64) {
	locked, done := make(chan struct{}), make(chan struct{})
	var holders sync.WaitGroup
	for kernelThreads() < total {
		holders.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			locked <- struct{}{}
			<-done
		})
		<-locked
	}
	close(done)
	holders.Wait()
}

// tasksLeft returns how many more processes and threads the limits allow. Above enough, the result
// may be too low.
func tasksLeft(enough int64) int64 {
	const most = 1 << 22 // Linux has no more process IDs.
	root := os.DirFS("/")
	left := min(cgroupTasksLeft(root), most)
	limit := softLimit(unix.RLIMIT_NPROC)
	if all, err := systemTasks(root); err == nil && limit-all >= enough {
		return min(left, limit-all) // This spares a look at every process.
	}
	if isMachineRoot(root) {
		return left
	}
	return min(left, limit-userTasks(root, os.Getuid()))
}

// isMachineRoot reports whether the user is the one whom RLIMIT_NPROC does not bind. The root of a
// user namespace is another.
func isMachineRoot(root fs.FS) bool {
	mapping, _ := fs.ReadFile(root, "proc/self/uid_map") // A kernel without such namespaces has none.
	first := strings.Fields(string(mapping))             // An ID inside, the ID outside, and a count.
	return os.Getuid() == 0 && (len(first) < 2 || first[1] == "0")
}

// systemTasks returns the number of threads on the machine.
func systemTasks(root fs.FS) (int64, error) {
	text, err := fs.ReadFile(root, "proc/loadavg") // Such as "0.20 0.18 0.12 1/80 11206".
	if err != nil {
		return 0, err
	}
	var n int64
	_, rest, _ := strings.Cut(string(text), "/")
	_, err = fmt.Sscan(rest, &n)
	return n, err
}

// userTasks counts the threads whose real user is uid, in the processes that can be seen.
func userTasks(root fs.FS, uid int) (total int64) {
	files, _ := fs.Glob(root, "proc/[0-9]*/status") // The pattern is valid.
	for _, file := range files {
		status, err := fs.ReadFile(root, file)
		if err == nil && statusField(string(status), "Uid") == int64(uid) { // The process may have ended.
			total += statusField(string(status), "Threads")
		}
	}
	return total
}

// statusField returns the first number of a line in /proc/pid/status, or 0 if there is none.
func statusField(status, name string) (n int64) {
	_, rest, _ := strings.Cut(status, "\n"+name+":")
	_, _ = fmt.Sscan(rest, &n)
	return n
}
