package heap

// Separate keeps the small objects that the thread makes from now on, and those of the given size, off the cache
// lines of those that it has made so far. It wastes under 2 KB.
//
// Under java, objects lie in the order of their making. So what a loop makes for each of several threads is
// kept apart by the Thread objects between. Here objects of one size would be neighbours, and the threads would
// take the cache line from each other at every write.
func (a *Allocator) Separate(size int64) {
	const cacheLine, smallObject = 64, 128
	skip := func(size int64) {
		if class, units, small := SizeClass(size); small {
			s := &a.Spans[class]
			gap := min((cacheLine>>RefShift+units-1)/units*units, s.End-s.Next)
			s.Next += gap
			a.taken -= int64(gap) << RefShift
		}
	}
	for each := int64(HeaderSize); each <= smallObject; each += 1 << RefShift {
		skip(each)
	}
	if size > smallObject {
		skip(size)
	}
}
