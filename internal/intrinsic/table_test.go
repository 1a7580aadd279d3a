package intrinsic

import (
	"testing"

	"gojava/internal/class"
	"gojava/internal/classfile"
)

func TestLookup(t *testing.T) {
	u, err := class.NewUniverse(nil, nil, class.Options{Release: 17})
	if err != nil {
		t.Fatal(err)
	}
	other := u.NewPathLoader("other", u.Boot, nil)
	for _, tt := range []struct {
		rule                    string
		loader                  *class.Loader
		class, name, descriptor string
		flags                   classfile.Flags
		usually, ifPatched      bool
	}{
		{"a speed-up gives way to a patch", u.Boot, "java/lang/Math", "min", "(II)I", 0, true, false},
		{"so does one in Go", u.Boot, "java/util/Arrays", "fill", "([II)V", 0, true, false},
		{"a native has no code to patch", u.Boot, "java/lang/Object", "getClass", "()Ljava/lang/Class;", classfile.Native, true, true},
		{"HotSpot's own results stay", u.Boot, "java/lang/Math", "pow", "(DD)D", 0, true, true},
		{"the descriptor counts", u.Boot, "java/lang/Math", "min", "(FF)F", 0, false, false},
		{"a namesake in another loader is not replaced", other, "java/util/Arrays", "fill", "([II)V", 0, false, false},
		{"the Unsafe that only passes calls on is not", u.Boot, "sun/misc/Unsafe", "fullFence", "()V", 0, false, false},
	} {
		m := &class.Method{
			Version: &class.Version{},
			Class:   &class.Class{Name: tt.class, Loader: tt.loader},
			Method:  &classfile.Method{Name: tt.name, Descriptor: tt.descriptor, Flags: tt.flags},
		}
		usually, ifPatched := NewTable(17, false).Lookup(m) != nil, NewTable(17, true).Lookup(m) != nil
		if usually != tt.usually || ifPatched != tt.ifPatched {
			t.Errorf("%s: replaced: %v, and if patched: %v", tt.rule, usually, ifPatched)
		}
		m.Version.Altered = true
		if ifAltered := NewTable(17, false).Lookup(m) != nil; ifAltered != tt.ifPatched {
			t.Errorf("%s: replaced after an agent's change: %v", tt.rule, ifAltered)
		}
	}
}
