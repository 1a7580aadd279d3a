package thread

// A queue is a list of threads, first in first out.
type queue struct {
	first, last *link
	length      int
}

// A link is a thread's place in a queue. Whatever guards that queue guards the link.
type link struct {
	thread     *Thread
	queue      *queue // Nil if it is in none.
	prev, next *link
}

func (q *queue) push(l *link) {
	l.queue, l.prev = q, q.last
	if q.last == nil {
		q.first = l
	} else {
		q.last.next = l
	}
	q.last = l
	q.length++
}

// pop removes the first thread. It returns nil if there is none.
func (q *queue) pop() *Thread {
	l := q.first
	if l == nil {
		return nil
	}
	l.remove()
	return l.thread
}

// remove takes the link out of its queue, and reports whether it was in one.
func (l *link) remove() bool {
	q := l.queue
	if q == nil {
		return false
	}
	if l.prev == nil {
		q.first = l.next
	} else {
		l.prev.next = l.next
	}
	if l.next == nil {
		q.last = l.prev
	} else {
		l.next.prev = l.prev
	}
	q.length--
	*l = link{thread: l.thread}
	return true
}
