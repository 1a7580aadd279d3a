package zip

import (
	"errors"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/natives/zip/transcript"
	"gojava/internal/object"
	"gojava/internal/throw"
	"gojava/internal/zlib"
)

const (
	inflaterClass = "java/util/zip/Inflater"
	deflaterClass = "java/util/zip/Deflater"

	dataFormatException throw.Class = "java/util/zip/DataFormatException"
)

// streams holds the native halves of Inflaters and Deflaters. JDK 8 passes input and state
// in the object's fields; later releases pass them as arguments and in the result.
type streams struct {
	pool        zlib.Pool
	transcribed transcript.Pool
	inflaters   native.Handles[transcript.Inflater]
	deflaters   native.Handles[zlib.Deflater]
}

func (s *streams) inflaterTable() native.Table {
	return native.Table{Class: inflaterClass, Methods: append(commonMethods(&s.inflaters, s.transcribed.Close), []native.Method{
		{Method: "init(Z)J", Func: s.newInflater},
		{Method: "inflateBytes(J[BII)I", Func: s.inflateFields, Until: 8},
		{Method: "inflateBytesBytes(J[BII[BII)J", Func: s.inflate(array, array), Since: 11},
		{Method: "inflateBytesBuffer(J[BIIJI)J", Func: s.inflate(array, buffer), Since: 11},
		{Method: "inflateBufferBytes(JJI[BII)J", Func: s.inflate(buffer, array), Since: 11},
		{Method: "inflateBufferBuffer(JJIJI)J", Func: s.inflate(buffer, buffer), Since: 11},
	}...)}
}

func (s *streams) deflaterTable() native.Table {
	return native.Table{Class: deflaterClass, Methods: append(commonMethods(&s.deflaters, s.pool.CloseDeflater), []native.Method{
		{Method: "init(IIZ)J", Func: s.newDeflater},
		{Method: "deflateBytes(J[BIII)I", Func: s.deflateFields, Until: 8},
		{Method: "deflateBytesBytes(J[BII[BIIII)J", Func: s.deflate(array, array), Since: 11},
		{Method: "deflateBytesBuffer(J[BIIJIII)J", Func: s.deflate(array, buffer), Since: 11},
		{Method: "deflateBufferBytes(JJI[BIIII)J", Func: s.deflate(buffer, array), Since: 11},
		{Method: "deflateBufferBuffer(JJIJIII)J", Func: s.deflate(buffer, buffer), Since: 11},
	}...)}
}

// A stream is what an Inflater and a Deflater have in common.
type stream[T any] interface {
	*T
	SetDictionary([]byte) error
	Adler() uint32
	Reset()
}

func commonMethods[T any, S stream[T]](open *native.Handles[T], release func(S)) []native.Method {
	setDictionary := func(from source) java.Native {
		return func(t *java.Env, a java.Args) (heap.Value, error) {
			handle := a[0].Long()
			z := S(open.Get(handle))
			dict, _ := from(t, a[1:])
			if err := z.SetDictionary(dict); err != nil {
				fault, _ := errors.AsType[zlib.Fault](err) // Only a damaged stream gives a message.
				return heap.Void, throw.New(throw.IllegalArgumentException, string(fault))
			}
			return heap.Void, nil
		}
	}
	return []native.Method{
		{Method: "setDictionary(J[BII)V", Func: setDictionary(array)},
		{Method: "setDictionaryBuffer(JJI)V", Func: setDictionary(buffer), Since: 11},
		{Method: "getAdler(J)I", Func: func(_ *java.Env, a java.Args) (heap.Value, error) {
			handle := a[0].Long()
			return heap.Int(int32(S(open.Get(handle)).Adler())), nil
		}},
		{Method: "reset(J)V", Func: func(_ *java.Env, a java.Args) (heap.Value, error) {
			handle := a[0].Long()
			S(open.Get(handle)).Reset()
			return heap.Void, nil
		}},
		{Method: "end(J)V", Func: func(_ *java.Env, a java.Args) (heap.Value, error) {
			handle := a[0].Long()
			release(open.Remove(handle))
			return heap.Void, nil
		}},
	}
}

// pack returns the result of JDK 11's natives: two counts of 31 bits and two flags.
func pack(p zlib.Progress) heap.Value {
	result := uint64(p.Read) | uint64(p.Written)<<31
	if p.Finished {
		result |= 1 << 62
	}
	if p.NeedsDict || p.NeedsParams {
		result |= 1 << 63
	}
	return heap.Long(int64(result))
}

// inputField returns the input that one of JDK 8's streams has left.
func inputField(t *java.Env, o object.Fields) []byte {
	return t.Heap.Bytes(o.Ref("buf"))[o.Int("off"):][:o.Int("len")]
}

// advanceFields records progress in one of JDK 8's streams, and returns its native's result.
func advanceFields(o object.Fields, p zlib.Progress) heap.Value {
	o.SetInt("off", o.Int("off")+int32(p.Read))
	o.SetInt("len", o.Int("len")-int32(p.Read))
	if p.Finished {
		o.SetBool("finished", true)
	}
	if p.NeedsDict {
		o.SetBool("needDict", true)
	}
	return heap.Int(int32(p.Written))
}

func (s *streams) newInflater(_ *java.Env, a java.Args) (heap.Value, error) {
	raw := a[0].Bool()
	return heap.Long(s.inflaters.Add(s.transcribed.New(raw))), nil
}

func (s *streams) runInflater(t *java.Env, handle int64, in, out []byte) (p zlib.Progress, err error) {
	z := s.inflaters.Get(handle)
	work(t, len(out), func() { p, err = z.Inflate(in, out) })
	if err != nil {
		return p, throw.New(dataFormatException, err.Error())
	}
	return p, nil
}

func (s *streams) inflate(from, to source) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		this, handle := a[0].Ref(), a[1].Long()
		in, rest := from(t, a[2:])
		out, _ := to(t, rest)
		p, err := s.runInflater(t, handle, in, out)
		if err != nil {
			o := t.Fields(this, inflaterClass)
			o.SetInt("inputConsumed", int32(p.Read))
			o.SetInt("outputConsumed", int32(p.Written))
		}
		return pack(p), err
	}
}

func (s *streams) inflateFields(t *java.Env, a java.Args) (heap.Value, error) {
	this, handle := a[0].Ref(), a[1].Long()
	o := t.Fields(this, inflaterClass)
	out, _ := array(t, a[2:])
	p, err := s.runInflater(t, handle, inputField(t, o), out)
	if err != nil {
		return heap.Void, err
	}
	return advanceFields(o, p), nil
}

func (s *streams) newDeflater(_ *java.Env, a java.Args) (heap.Value, error) {
	level, strategy, raw := int(a[0].Int()), zlib.Strategy(a[1].Int()), a[2].Bool()
	params := zlib.Params{Level: level, Strategy: strategy}
	if !params.Valid() {
		return heap.Void, throw.New(throw.IllegalArgumentException, "")
	}
	return heap.Long(s.deflaters.Add(s.pool.NewDeflater(params, raw))), nil
}

// runDeflater changes the parameters if there are new ones, and otherwise compresses.
func (s *streams) runDeflater(t *java.Env, handle int64, in, out []byte, flush zlib.Flush, change *zlib.Params) (p zlib.Progress, err error) {
	z := s.deflaters.Get(handle)
	work(t, len(in), func() {
		if change != nil {
			p, err = z.SetParams(*change, in, out)
		} else {
			p, err = z.Deflate(in, out, flush)
		}
	})
	if err != nil {
		return p, throw.New(throw.InternalError, err.Error())
	}
	return p, nil
}

func (s *streams) deflate(from, to source) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		handle := a[1].Long()
		in, rest := from(t, a[2:])
		out, rest := to(t, rest)
		flush, params := zlib.Flush(rest[0].Int()), rest[1].Int()
		var change *zlib.Params
		if params&1 != 0 {
			change = &zlib.Params{Level: int(params >> 3), Strategy: zlib.Strategy(params >> 1 & 3)}
		}
		p, err := s.runDeflater(t, handle, in, out, flush, change)
		return pack(p), err
	}
}

func (s *streams) deflateFields(t *java.Env, a java.Args) (heap.Value, error) {
	this, handle := a[0].Ref(), a[1].Long()
	o := t.Fields(this, deflaterClass)
	out, rest := array(t, a[2:])
	flush := zlib.Flush(rest[0].Int())
	if o.Bool("finish") {
		flush = zlib.Finish
	}
	var change *zlib.Params
	if o.Bool("setParams") {
		change = &zlib.Params{Level: int(o.Int("level")), Strategy: zlib.Strategy(o.Int("strategy"))}
	}
	p, err := s.runDeflater(t, handle, inputField(t, o), out, flush, change)
	if err != nil {
		return heap.Void, err
	}
	if change != nil {
		o.SetBool("setParams", p.NeedsParams)
	}
	return advanceFields(o, p), nil
}
