package loader

import (
	"sync/atomic"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/heap"
	"gojava/internal/object"
	"gojava/internal/verify"
)

// Options are the settings of a System.
type Options struct {
	class.Options
	VerifyBoot bool // Whether to verify the bootstrap loader's classes,
	VerifyRest bool // and those of the others.

	// MaxMetaspace, if not zero, limits the bytes of the classes that could be unloaded.
	MaxMetaspace int64

	Memory Memory // May be nil.
}

// A Memory saves work that an earlier run has done. It gives the same outcomes, and has the same classes loaded.
type Memory interface {
	// Own has the effect of [bytes.Clone] on a class file, but that the result must not be changed.
	Own(name, source string, data []byte) []byte
	// Parse is [classfile.Parse] and then [class.New], and also sets the class's note.
	Parse(data []byte, options classfile.Options) (*class.Class, error)
	// Verify has the effect of calling run with self and classes.
	Verify(c *class.Class, self verify.Class, classes verify.Classes, run func(verify.Class, verify.Classes) error) error
}

// A System is the class loading of one VM.
type System struct {
	Classes *class.Universe

	options Options
	strings *object.StringTable
	hidden  atomic.Int64 // How many hidden classes there have been.
	claims  claims

	transforming atomic.Bool // See EnableTransformers.
}

// New returns a system without classes. [Context.Startup] loads the first.
func New(h *heap.Heap, boot class.Source, options Options) (*System, error) {
	classes, err := class.NewUniverse(h, boot, options.Options)
	if err != nil {
		return nil, err
	}
	return &System{Classes: classes, options: options, strings: object.NewStringTable()}, nil
}

// EnableTransformers has every class file from now on shown to [Runtime.Transform].
func (s *System) EnableTransformers() { s.transforming.Store(true) }

// Sweep unloads the classes that the collector found dead, and returns them. It also forgets dead
// interned strings. The world is stopped.
func (s *System) Sweep(live func(heap.Ref) bool, full bool) (unloaded []*class.Class) {
	s.strings.Sweep(live, full)
	return s.Classes.Sweep(live, full)
}
