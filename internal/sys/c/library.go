package c

import (
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// ErrStatic is the error of whatever needs C in the static build.
var ErrStatic = errors.New("this is the static build of gojava, which cannot run native code; the default build can")

// A cLibrary has what this package uses of the C library.
type cLibrary struct {
	dlopen, dlsym, dlclose, dlerror, dladdr Pointer
	keyCreate, getSpecific, setSpecific     Pointer
	malloc, realloc, free, trim, memmove    Pointer
	exit, errnoLocation                     Pointer

	key uint32 // Of the thread-specific value that points to a kernel thread's Thread.
}

// The state of this package is the process's, as C's is.
var (
	libc      cLibrary // Constant after Load. The assembly files read it.
	loading   sync.Once
	errLoad   error
	hasOpened atomic.Bool
)

// Load readies the package. Whatever else needs that calls it, and fails as it does.
func Load() error {
	loading.Do(func() { errLoad = load() })
	return errLoad
}

func load() (err error) {
	for name, function := range map[string]*Pointer{
		"dlopen": &libc.dlopen, "dlsym": &libc.dlsym, "dlclose": &libc.dlclose, "dlerror": &libc.dlerror, "dladdr": &libc.dladdr,
		"pthread_key_create": &libc.keyCreate, "pthread_getspecific": &libc.getSpecific, "pthread_setspecific": &libc.setSpecific,
		"malloc": &libc.malloc, "realloc": &libc.realloc, "free": &libc.free, "malloc_trim": &libc.trim, "memmove": &libc.memmove,
		"exit": &libc.exit, "__errno_location": &libc.errnoLocation,
	} {
		if *function, err = lookUpInProcess(name); err != nil {
			return err
		}
	}
	t, err := newThread(0)
	if err != nil {
		return err
	}
	defer t.stack.release()
	if int32(t.Call(libc.keyCreate, uintptr(unsafe.Pointer(&libc.key)), uintptr(exitEntry))) != 0 {
		return errors.New("pthread_key_create failed")
	}
	return nil
}

// A Library is a handle of dlopen(3).
type Library Pointer

// Process stands for the executable, the C library and all that was opened with Global: RTLD_DEFAULT.
const Process Library = 0

// A Mode is a set of dlopen's flags.
type Mode uintptr

// The flags.
const (
	Lazy   Mode = 0x001
	Now    Mode = 0x002
	NoLoad Mode = 0x004
	Global Mode = 0x100
)

// Open loads a library, and runs its constructors. The error has the dynamic linker's words.
func (t *Thread) Open(name string, mode Mode) (Library, error) {
	hasOpened.Store(true)
	t.restoreDefaultAttributes()
	l := Library(t.Call(libc.dlopen, uintptr(unsafe.Pointer(String(name))), uintptr(mode)))
	if l == 0 {
		return 0, t.linkerError()
	}
	MendHandlers()
	return l, nil
}

// Unload undoes one Open.
func (t *Thread) Unload(l Library) error {
	if int32(t.Call(libc.dlclose, uintptr(l))) != 0 {
		return t.linkerError()
	}
	return nil
}

func (t *Thread) linkerError() error { return errors.New(Pointer(t.Call(libc.dlerror)).Text()) }

// Symbol returns the address of a symbol of a library or its dependencies, or 0.
func (t *Thread) Symbol(l Library, name string) Pointer {
	return Pointer(t.Call(libc.dlsym, uintptr(l), uintptr(unsafe.Pointer(String(name)))))
}

// A Place is what an address belongs to. Symbol is empty unless an exported one covers it.
type Place struct {
	File, Symbol string
	Offset       uintptr // From the symbol, or else from the start of the library.
}

// PlaceOf reports false if the address is in no library.
func (t *Thread) PlaceOf(address Pointer) (Place, bool) {
	info := new(struct{ file, base, name, symbol Pointer })
	if int32(t.Call(libc.dladdr, uintptr(address), uintptr(unsafe.Pointer(info)))) == 0 {
		return Place{}, false
	}
	if info.name == 0 {
		info.symbol = info.base
	}
	return Place{info.file.Text(), info.name.Text(), uintptr(address - info.symbol)}, true
}

// Exit ends the process. Once a library has been opened, it does so through exit(3), which runs the
// library's handlers and writes out C's buffers.
func Exit(status int) {
	if hasOpened.Load() {
		runtime.LockOSThread()
		_ = With(func(t *Thread) { t.Call(libc.exit, uintptr(status)) }) // Without a stack, only Go's way is left.
	}
	os.Exit(status)
}
