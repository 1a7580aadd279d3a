package verify

// An arena hands out memory that is given back all at once.
type arena[T any] struct{ chunk []T }

const chunkSize = 4096

// take returns n zero values, which cannot be appended to in place.
func (a *arena[T]) take(n int) []T {
	if n > chunkSize {
		return make([]T, n)
	}
	if n > cap(a.chunk)-len(a.chunk) {
		a.chunk = make([]T, 0, min(chunkSize, 2*cap(a.chunk)+n+16))
	}
	start := len(a.chunk)
	a.chunk = a.chunk[:start+n]
	return a.chunk[start : start+n : start+n]
}

func (a *arena[T]) clone(values []T) []T { return append(a.take(len(values))[:0], values...) }

// reset ends the life of all that has been taken.
func (a *arena[T]) reset() {
	clear(a.chunk)
	a.chunk = a.chunk[:0]
}
