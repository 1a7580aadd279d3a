package desktop

import (
	"encoding/binary"
	"slices"
	"sync"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

// The layout of an ICC profile (ICC.1 §7): a header, a count of tags, and for each tag its
// signature, offset and size.
const (
	headerSize  = 128
	magicOffset = 36
	tableOffset = headerSize + 4
	entrySize   = 12

	headerTag = 0x68656164 // "head", the library's name for the header.
)

// profiles lets programs read colour profiles, which PDF writers embed. A handle is an index from 1.
// Profiles never change and are never freed, so equal ones share a handle.
type profiles struct {
	mu  sync.Mutex
	all []string
}

func (p *profiles) table() native.Table {
	return native.Table{Class: "sun/java2d/cmm/lcms/LCMS", Methods: []native.Method{
		{Method: "initLCMS(Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;)V", Func: native.Nothing, Until: 17},
		{Method: "loadProfileNative([BLjava/lang/Object;)J", Func: p.load, NoReceiver: true},
		{Method: "getProfileSizeNative(J)I", Until: 11, Func: func(_ *java.Env, a java.Args) (heap.Value, error) {
			handle := a[1].Long()
			return heap.Int(int32(len(p.get(handle)))), nil
		}},
		{Method: "getProfileDataNative(J[B)V", Until: 11, Func: func(t *java.Env, a java.Args) (heap.Value, error) {
			handle, data := a[1].Long(), a[2].Ref()
			copy(t.Heap.Bytes(data), p.get(handle))
			return heap.Void, nil
		}},
		{Method: "getProfileDataNative(J)[B", Since: 17, Func: func(t *java.Env, a java.Args) (heap.Value, error) {
			handle := a[0].Long()
			return native.Object(t.NewBytes(p.get(handle)))
		}},
		{Method: "getTagNative(JI)[B", Func: p.tag},
	}}
}

func (p *profiles) get(handle int64) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return []byte(p.all[handle-1])
}

func (p *profiles) load(t *java.Env, a java.Args) (heap.Value, error) {
	profile := a[0].Ref()
	data := string(t.Heap.Bytes(profile))
	if len(data) < tableOffset || data[magicOffset:][:4] != "acsp" {
		return heap.Void, throw.New(throw.IllegalArgumentException, "Invalid profile data")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.all, data) {
		p.all = append(p.all, data)
	}
	return heap.Long(int64(slices.Index(p.all, data) + 1)), nil
}

func (p *profiles) tag(t *java.Env, a java.Args) (heap.Value, error) {
	handle, signature := a[0].Long(), int(uint32(a[1].Int()))
	data, wanted := p.get(handle), signature
	if wanted == headerTag {
		return native.Object(t.NewBytes(data[:headerSize]))
	}
	word := func(at int) int { return int(binary.BigEndian.Uint32(data[at:])) }
	for i := range min(word(headerSize), (len(data)-tableOffset)/entrySize) {
		entry := tableOffset + i*entrySize
		if start, size := word(entry+4), word(entry+8); word(entry) == wanted && start+size <= len(data) {
			return native.Object(t.NewBytes(data[start:][:size]))
		}
	}
	return heap.Void, throw.New("java/awt/color/CMMException", "ICC Profile tag signature not found")
}
