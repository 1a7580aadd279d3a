package wire

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// checkDecoding holds for any input: a packet that is accepted encodes to the bytes that it took, and its
// data can be read as anything without yielding more than there is.
func checkDecoding(t *testing.T, input []byte) (accepted bool) {
	t.Helper()
	in := bytes.NewReader(input)
	p, err := ReadPacket(in)
	if err != nil {
		return false
	}
	taken := bytes.Clone(input[:len(input)-in.Len()])
	taken[8] &= replyFlag
	if again := p.Append(nil); !bytes.Equal(again, taken) {
		t.Fatalf("%x was read, and %x written", taken, again)
	}
	for r := (Reader{Data: p.Data}); !r.Short; {
		left, got := len(r.Data), 0
		switch r.Byte() % 3 {
		case 0:
			got = r.Count()
		case 1:
			got = len(r.Text())
		default:
			r.Long()
		}
		if got < 0 || got > left {
			t.Fatalf("%d items came from %d bytes of %x", got, left, p.Data)
		}
	}
	return true
}

func TestDamagedPacketsAreRefusedOrReadExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var w Writer
		for range random.IntN(6) {
			w.Byte(byte(random.Uint32()))
			w.Text("größe"[:random.IntN(8)])
		}
		input := Packet{ID: random.Uint32(), IsReply: random.IntN(2) == 0, Code: uint16(random.Uint32()), Data: w.Data}.Append(nil)
		if !checkDecoding(t, input) {
			t.Fatalf("%x was refused", input)
		}
		if short := input[:random.IntN(len(input))]; checkDecoding(t, short) {
			t.Fatalf("%x was accepted", short)
		}
		input[random.IntN(len(input))] = byte(random.Uint32())
		checkDecoding(t, input)
	}
}

func TestOversizedPacketIsRefusedUnread(t *testing.T) {
	var w Writer
	w.Int(MaxPacket + 1)
	in := bytes.NewReader(append(w.Data, make([]byte, 100)...))
	if _, err := ReadPacket(in); err == nil || in.Len() != 104-headerSize {
		t.Errorf("got %v, with %d bytes left", err, in.Len())
	}
}

func FuzzDecoding(f *testing.F) {
	f.Add(Packet{ID: 1, Code: 1<<8 | 11, Data: []byte{1, 0, 0, 0, 2, 'h', 'i'}}.Append(nil))
	f.Fuzz(func(t *testing.T, input []byte) { checkDecoding(t, input) })
}
