package heap

import (
	"testing"
	"unsafe"
)

func TestSerialsMakeHashesTheSameAtOtherAddresses(t *testing.T) {
	var hashes [2][2]int32
	for run := range hashes {
		f := newFixture(t, 64<<20)
		f.BeginSerials(unsafe.Pointer(new([serialRange]Ref)))
		for range run * 10 {
			f.newNode()
		}
		restored, hashed, late := f.newNode(), f.newNode(), f.newNode()
		f.SetSerial(restored, 7)
		hashes[run] = [2]int32{f.IdentityHash(restored), f.IdentityHash(hashed)}
		f.EndSerials()
		if f.IdentityHash(hashed) != hashes[run][1] || f.SerialOf(hashed) != 8 {
			t.Errorf("the object with serial %d has another hash after the boot", f.SerialOf(hashed))
		}
		if f.IdentityHash(late) == 0 || f.SerialOf(late) != 0 {
			t.Error("an object got a serial after the boot")
		}
	}
	if hashes[0] != hashes[1] || hashes[0][0] == hashes[0][1] {
		t.Errorf("the hashes of two runs are %v", hashes)
	}
}
