package recall

import (
	"bytes"
	"slices"

	"gojava/internal/cache"
	"gojava/internal/natives/zip/transcript"
)

// A content is a class file that a run has inflated and then defined unchanged. Having it, the next run need
// not inflate it, and can parse it before the program asks.
type content struct {
	digest cache.Key
	name   string // As its loader gave it, which may be "".
	transcript.Transcript
}

// contents are those of earlier runs. They are an entry of their own, which is read only when the boot is under way.
type contents struct {
	byRequest map[transcript.Request]*content
	byName    map[string]*content
	byDigest  map[cache.Key]*content
}

// mostContent bounds the bytes of the contents that are saved. The classes that were defined first have the room.
const mostContent = cache.MaxEntryBytes - 1<<10

// size is at least what a content takes when encoded.
func (c *content) size() int { return len(c.Output) + len(c.name) + 32*(1+len(c.Calls)) }

func decodeContents(data []byte) *contents {
	if data == nil {
		return &contents{}
	}
	d := cache.NewDecoder(data)
	all := make([]content, d.Int())
	sizes := make([]int, len(all))
	cs := &contents{
		byRequest: make(map[transcript.Request]*content, len(all)),
		byName:    make(map[string]*content, len(all)),
		byDigest:  make(map[cache.Key]*content, len(all)),
	}
	for i := range all {
		c := &all[i]
		c.digest, c.name, sizes[i] = cache.Key(d.Bytes()), d.Text(), d.Int()
		c.Calls = make([]transcript.Call, d.Int())
		for k := range c.Calls {
			call := &c.Calls[k]
			call.Input, call.Room = cache.Key(d.Bytes()), d.Int()
			call.Read, call.Written, call.Finished = d.Int(), d.Int(), d.Bool() // A raw stream never needs a dictionary.
		}
		cs.byRequest[c.Calls[0].Request] = c
		cs.byDigest[c.digest] = c
		if cs.byName[c.name] == nil {
			cs.byName[c.name] = c
		}
	}
	for i, size := range sizes {
		all[i].Output = d.Raw(size)
	}
	return cs
}

// encode writes all but the file, as the files follow together.
func (c *content) encode(e *cache.Encoder) {
	e.Bytes(c.digest[:])
	e.Text(c.name)
	e.Int(len(c.Output))
	e.Int(len(c.Calls))
	for _, call := range c.Calls {
		e.Bytes(call.Input[:])
		e.Int(call.Room)
		e.Int(call.Read)
		e.Int(call.Written)
		e.Bool(call.Finished)
	}
}

// Recall implements [transcript.Memory].
func (m *Memory) Recall(first transcript.Request) *transcript.Transcript {
	c := m.contents().byRequest[first]
	if c == nil {
		return nil
	}
	m.inflated.Add(1)
	return &c.Transcript
}

// Remember implements [transcript.Memory]. Only the last few are held, as a loader defines a class as soon as it has read it.
func (m *Memory) Remember(t *transcript.Transcript) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.newBytes < mostContent {
		m.lastInflated = (m.lastInflated + 1) % len(m.undefined)
		held := &m.undefined[m.lastInflated]
		held.Calls, held.Output = append(held.Calls[:0], t.Calls...), append(held.Output[:0], t.Output...)
	}
}

// keepIfInflated gives a note its content, if its file has just been inflated. The mutex is locked.
func (m *Memory) keepIfInflated(n *note, name string, data []byte) {
	for i := range m.undefined {
		if held := &m.undefined[i]; bytes.Equal(held.Output, data) {
			n.newContent = &content{n.digest, name, transcript.Transcript{Calls: slices.Clone(held.Calls), Output: data}}
			m.newBytes += n.newContent.size()
			held.Output = held.Output[:0]
			return
		}
	}
}

// HasNewContents reports whether the run has had to inflate any class.
func (m *Memory) HasNewContents() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.newBytes > 0
}

// EncodeContents returns the contents for the next run, in parts. It returns nil unless a twentieth of those that
// this run has used is new.
func (m *Memory) EncodeContents() [][]byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.newBytes == 0 {
		return nil
	}
	var saved []*content
	size, used, news := 0, 0, 0
	for _, n := range m.toSave() {
		c := n.newContent
		if c == nil && !n.isOfLibrary() {
			c = m.contents().byDigest[n.digest]
		}
		if c == nil || size+c.size() > mostContent {
			continue
		}
		saved = append(saved, c)
		size += c.size()
		if n.isUsed {
			used += c.size()
		}
		if c == n.newContent {
			news += c.size()
		}
	}
	if news <= used/20 {
		return nil
	}
	var e cache.Encoder
	e.Int(len(saved))
	parts := make([][]byte, 1, 1+len(saved))
	for _, c := range saved {
		c.encode(&e)
		parts = append(parts, c.Output)
	}
	parts[0] = e.Data
	return parts
}
