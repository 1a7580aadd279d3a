package check

import "testing"

func TestEachJobIsTakenOnce(t *testing.T) {
	for _, jobs := range []int{0, 1, 255, 1001, 20_003} {
		queue := jobQueue{jobs: int64(jobs)}
		times := make([]int, jobs)
		var shares [3]share
		for i := range len(shares) * jobs { // Each thread goes on asking after it has been refused.
			if job, ok := queue.take(&shares[i%len(shares)]); ok {
				times[job]++
			}
		}
		for job, n := range times {
			if n != 1 {
				t.Fatalf("job %d of %d was taken %d times", job, jobs, n)
			}
		}
		if got := queue.taken.Load(); got != queue.jobs {
			t.Errorf("%d of %d jobs count as taken", got, jobs)
		}
	}
}
