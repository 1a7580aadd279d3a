package sys

import "testing"

func TestUserTasks(t *testing.T) {
	root := filesOf(map[string]string{
		"proc/1/status":    "Name:\tinit\nUid:\t0\t0\t0\t0\nThreads:\t1\n",
		"proc/20/status":   "Name:\tsu\nUid:\t1000\t0\t0\t0\nThreads:\t2\n",
		"proc/300/status":  "Name:\tjava\nUid:\t1000\t1000\t1000\t1000\nThreads:\t30\n",
		"proc/self/status": "Name:\tjava\nUid:\t1000\t1000\t1000\t1000\nThreads:\t30\n",
	})
	if got := userTasks(root, 1000); got != 32 {
		t.Errorf("got %d, want the 32 threads whose real user it is", got)
	}
}

func TestKernelThreadsAreKept(t *testing.T) {
	want := kernelThreads() + 20
	makeKernelThreads(want)
	if got := kernelThreads(); got < want {
		t.Errorf("got %d kernel threads, want %d", got, want)
	}
}
