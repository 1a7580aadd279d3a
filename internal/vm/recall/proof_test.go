package recall

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/verify"
)

// The file lacks one of the names, as it does those that the verifier knows by itself.
const testNames, testFile = "ABCDEF", "ABCDE"

type fakeClass struct {
	name        string
	isInterface bool
	super       *fakeClass
	pkg         int
	flags       classfile.Flags // Of each member, or zero if it inherits them.
}

func (c *fakeClass) Name() string                    { return c.name }
func (c *fakeClass) IsInterface() bool               { return c.isInterface }
func (c *fakeClass) SamePackage(o verify.Class) bool { return c.pkg == o.(*fakeClass).pkg }

func (c *fakeClass) Superclass() verify.Class {
	if c.super == nil {
		return nil
	}
	return c.super
}

func (c *fakeClass) Member(name, descriptor string) (verify.Class, classfile.Flags, bool) {
	switch {
	case c.flags != 0:
		return c, c.flags, true
	case c.super == nil:
		return nil, 0, false
	}
	return c.super.Member(name, descriptor)
}

// A world has a class for each letter of testNames, and logs the loads.
type world struct {
	classes map[string]*fakeClass
	self    *fakeClass
	loads   []string
}

var errMissing = errors.New("missing")

func (w *world) Lookup(name string) (verify.Class, error) {
	w.loads = append(w.loads, name)
	if c := w.classes[name]; c != nil {
		return c, nil
	}
	return nil, errMissing
}

// newWorld returns a random world, with one of seven kinds of change if that is not zero.
func newWorld(seed uint64, change int) *world {
	random := rand.New(rand.NewPCG(seed, 0))
	w, all := &world{classes: map[string]*fakeClass{}}, []*fakeClass{nil}
	for _, letter := range testNames {
		w.self = &fakeClass{string(letter), random.IntN(2) == 0, all[random.IntN(len(all))], random.IntN(2), classfile.Flags(random.IntN(3))}
		w.classes[w.self.name] = w.self
		all = append(all, w.self)
	}
	switch c := all[1+random.IntN(len(testNames))]; change {
	case 1:
		c.isInterface = !c.isInterface
	case 2:
		c.super = nil
	case 3:
		c.pkg++
	case 4:
		c.flags++
	case 5:
		delete(w.classes, c.name)
	case 6: // Another loader's class of the same name.
		twin := *c
		w.classes[c.name] = &twin
	case 7:
		c.name = "renamed"
	}
	return w
}

// inquire stands for a verifier: each question depends on all the answers so far. It returns a digest of them.
func inquire(seed uint64, self verify.Class, classes verify.Classes) (state uint64, err error) {
	state = seed
	learn := func(facts ...bool) {
		for _, fact := range facts {
			state = state*6364136223846793005 + 1442695040888963407
			if fact {
				state ^= state >> 29
			}
		}
	}
	met := []verify.Class{self}
	meet := func(c verify.Class) {
		learn(c == nil)
		for _, other := range met {
			learn(c == other)
		}
		if c != nil {
			met = append(met, c)
		}
	}
	for range 16 {
		pick := func(n int) int {
			learn(false)
			return int(state >> 33 % uint64(n))
		}
		switch c, text := met[pick(len(met))], testNames[pick(len(testNames)):][:1]; pick(6) {
		case 0:
			found, err := classes.Lookup(text)
			if err != nil {
				return state, err
			}
			meet(found)
		case 1:
			learn(c.Name() == "renamed")
		case 2:
			learn(c.IsInterface())
		case 3:
			meet(c.Superclass())
		case 4:
			learn(c.SamePackage(met[pick(len(met))]))
		case 5:
			declarer, flags, ok := c.Member(text, text)
			meet(declarer)
			learn(flags&1 != 0, flags&2 != 0, ok)
		}
	}
	return state, nil
}

func TestAProofHoldsOnlyIfTheVerifierWouldLearnTheSame(t *testing.T) {
	held := map[bool]int{}
	for seed := range uint64(500) {
		var state uint64
		run := func(self verify.Class, classes verify.Classes) (err error) {
			state, err = inquire(seed, self, classes)
			return err
		}
		first := newWorld(seed, 0)
		_, proof, err := prove(nil, testFile, first.self, first, run)
		if err != nil || proof == nil {
			t.Fatalf("seed %d: no proof: %v", seed, err)
		}
		proved := state
		for change := range 8 {
			cold, warm := newWorld(seed, change), newWorld(seed, change)
			wantState, wantErr := inquire(seed, cold.self, cold)
			state = proved
			holds, _, err := prove(proof, testFile, warm.self, warm, run)
			if state != wantState || !errors.Is(err, wantErr) || !slices.Equal(warm.loads, cold.loads) || change == 0 && !holds {
				t.Fatalf("seed %d, change %d: holds is %v, with %v after %v; want %v after %v", seed, change, holds, err, warm.loads, wantErr, cold.loads)
			}
			held[holds]++
		}
	}
	if held[true] < 500 || held[false] < 500 {
		t.Errorf("the changes hardly tell: %v", held)
	}
}
