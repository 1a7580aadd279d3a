package zip

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"runtime/debug"
	"syscall"

	"gojava/internal/classpath"
	"gojava/internal/heap"
	"gojava/internal/interp"
	"gojava/internal/natives/native"
	"gojava/internal/throw"
)

const (
	zipFileClass = "java/util/zip/ZipFile"

	zipException throw.Class = "java/util/zip/ZipException"
)

// archives holds the open ZipFiles of JDK 8. Later releases read the format in Java.
//
// An entry's handle is its archive's handle and its position, so there is nothing to free.
type archives struct {
	host *native.Host
	open native.Handles[classpath.Jar]
}

const positionBits = 27 // A central directory of 4 GB has fewer records.

func (z *archives) zipFileTable() native.Table {
	return native.Table{Class: zipFileClass, Methods: []native.Method{
		{Method: "open(Ljava/lang/String;IJZ)J", Func: z.openFile},
		{Method: "close(J)V", Func: z.close},
		{Method: "getTotal(J)I", Func: z.ofArchive(func(j *classpath.Jar) heap.Value { return heap.Int(int32(j.Len())) })},
		{Method: "startsWithLOC(J)Z", Func: z.ofArchive(func(j *classpath.Jar) heap.Value { return heap.Bool(!j.Prefixed()) })},
		{Method: "getManifestNum(J)I", Func: z.ofArchive(countManifests)},
		{Method: "getCommentBytes(J)[B", Func: z.bytesOfArchive((*classpath.Jar).Comment)},
		{Method: "getCentralDirectoryBytes(J)[B", Func: z.bytesOfArchive((*classpath.Jar).Directory)},
		// Open checks every record, so no fault is left to report later.
		{Method: "getZipMessage(J)Ljava/lang/String;", Func: native.Constant(heap.Null.Value())},

		{Method: "getEntry(J[BZ)J", Func: z.entryByName},
		{Method: "getNextEntry(JI)J", Func: entryByPosition},
		{Method: "freeEntry(JJ)V", Func: native.Nothing},
		{Method: "getEntryFlag(J)I", Func: z.ofEntry(func(m classpath.Member) heap.Value { return heap.Int(int32(m.Flags())) })},
		{Method: "getEntryTime(J)J", Func: z.ofEntry(func(m classpath.Member) heap.Value { return heap.Long(int64(m.Time())) })},
		{Method: "getEntryCrc(J)J", Func: z.ofEntry(func(m classpath.Member) heap.Value { return heap.Long(int64(m.CRC())) })},
		{Method: "getEntryMethod(J)I", Func: z.ofEntry(entryMethod)},
		{Method: "getEntrySize(J)J", Func: z.ofEntry(entrySize)},
		{Method: "getEntryCSize(J)J", Func: z.ofEntry(entryPackedSize)},
		{Method: "getEntryBytes(JI)[B", Func: z.entryBytes},
		{Method: "read(JJJ[BII)I", Func: z.read},
	}}
}

func (z *archives) jarFileTable() native.Table {
	return native.Table{Class: "java/util/jar/JarFile", Methods: []native.Method{
		{Method: "getMetaInfEntryNames()[Ljava/lang/String;", Func: z.metaInfNames},
	}}
}

func (z *archives) openFile(t *interp.Thread, a interp.Args) (heap.Value, error) {
	const openDelete = 4
	path, err := z.host.PathBytes(t, a[0].Ref())
	if err != nil {
		return heap.Void, err
	}
	var jar *classpath.Jar
	t.Blocking(func() {
		if jar, err = openJar(path); a[1].Int()&openDelete != 0 {
			_ = syscall.Unlink(path) // As in the JDK, the archive is usable even if it stays.
		}
	})
	if cause, ok := errors.AsType[*fs.PathError](err); ok && cause.Op == "open" {
		return heap.Void, throw.Newf(throw.FileNotFoundException, "%s (%s)", t.GoString(a[0].Ref()), native.Strerror(cause.Err))
	}
	if err != nil {
		return heap.Void, fault(err, "error in opening zip file")
	}
	if err := checkMembers(jar); err != nil {
		_ = jar.Close()
		return heap.Void, err
	}
	return heap.Long(z.open.Add(jar)), nil
}

// openJar treats a folder as a file that cannot be opened.
func openJar(path string) (*classpath.Jar, error) {
	jar, err := classpath.OpenJar(path)
	if err != nil {
		if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
			err = &fs.PathError{Op: "open", Path: path, Err: syscall.EISDIR}
		}
	}
	return jar, err
}

// fault words an error as the JDK does.
func fault(err error, otherwise string) error {
	for _, known := range []struct {
		err     error
		message string
	}{
		{classpath.ErrEmpty, "zip file is empty"},
		{classpath.ErrDirectorySize, "invalid END header (bad central directory size)"},
		{classpath.ErrDirectoryOffset, "invalid END header (bad central directory offset)"},
		{classpath.ErrHeaderSignature, "invalid CEN header (bad signature)"},
		{classpath.ErrHeaderSize, "invalid CEN header (bad header size)"},
		{classpath.ErrLocalSignature, "invalid LOC header (bad signature)"},
	} {
		if errors.Is(err, known.err) {
			return throw.New(zipException, known.message)
		}
	}
	return throw.New(zipException, otherwise)
}

func checkMembers(jar *classpath.Jar) error {
	for i := range jar.Len() {
		m := jar.Member(i)
		if m.Encrypted() {
			return throw.New(zipException, "invalid CEN header (encrypted entry)")
		}
		if _, known := m.Method(); !known {
			return throw.New(zipException, "invalid CEN header (bad compression method)")
		}
	}
	return nil
}

func (z *archives) close(_ *interp.Thread, a interp.Args) (heap.Value, error) {
	if err := z.open.Remove(a[0].Long()).Close(); err != nil {
		return heap.Void, throw.New(throw.IOException, native.Strerror(err))
	}
	return heap.Void, nil
}

func (z *archives) ofArchive(property func(*classpath.Jar) heap.Value) interp.Native {
	return func(_ *interp.Thread, a interp.Args) (heap.Value, error) {
		return property(z.open.Get(a[0].Long())), nil
	}
}

func (z *archives) bytesOfArchive(part func(*classpath.Jar) []byte) interp.Native {
	return func(t *interp.Thread, a interp.Args) (heap.Value, error) {
		return bytesOrNull(t, part(z.open.Get(a[0].Long())))
	}
}

func bytesOrNull(t *interp.Thread, data []byte) (heap.Value, error) {
	if len(data) == 0 {
		return heap.Null.Value(), nil
	}
	return native.Object(t.NewBytes(data))
}

// metaInf returns the names in the folder META-INF, however that is spelt.
func metaInf(jar *classpath.Jar) (names []string) {
	const folder = "META-INF/"
	for i := range jar.Len() {
		if name := jar.Member(i).Name(); len(name) >= len(folder) && bytes.EqualFold(name[:len(folder)], []byte(folder)) {
			names = append(names, string(name))
		}
	}
	return names
}

func countManifests(jar *classpath.Jar) heap.Value {
	const manifest = "META-INF/MANIFEST.MF"
	var count int32
	for i := range jar.Len() {
		if name := jar.Member(i).Name(); len(name) == len(manifest) && bytes.EqualFold(name, []byte(manifest)) {
			count++
		}
	}
	return heap.Int(count)
}

func (z *archives) metaInfNames(t *interp.Thread, a interp.Args) (heap.Value, error) {
	jar := z.open.Get(t.Object(a[0].Ref(), zipFileClass).Long("jzfile"))
	if jar == nil {
		return heap.Void, throw.New(throw.IllegalStateException, "zip file closed")
	}
	names := metaInf(jar)
	if names == nil {
		return heap.Null.Value(), nil
	}
	return native.Object(t.NewStrings(names))
}

func entryHandle(archive heap.Value, position int) heap.Value {
	return heap.Long(archive.Long()<<positionBits | int64(position))
}

func (z *archives) member(handle heap.Value) classpath.Member {
	return z.open.Get(handle.Long() >> positionBits).Member(int(handle.Long() & (1<<positionBits - 1)))
}

func (z *archives) entryByName(t *interp.Thread, a interp.Args) (heap.Value, error) {
	jar, name, orFolder := z.open.Get(a[0].Long()), string(t.Heap.Bytes(a[1].Ref())), a[2].Bool()
	position := jar.Index(name)
	if position < 0 && orFolder && name != "" && name[len(name)-1] != '/' {
		position = jar.Index(name + "/")
	}
	if position < 0 {
		return heap.Long(0), nil
	}
	return entryHandle(a[0], position), nil
}

func entryByPosition(_ *interp.Thread, a interp.Args) (heap.Value, error) {
	return entryHandle(a[0], int(a[1].Int())), nil
}

func (z *archives) ofEntry(property func(classpath.Member) heap.Value) interp.Native {
	return func(_ *interp.Thread, a interp.Args) (heap.Value, error) { return property(z.member(a[0])), nil }
}

// entryMethod takes an entry without packed data to be stored, whatever it says.
func entryMethod(m classpath.Member) heap.Value {
	method, _ := m.Method()
	if _, packed := m.Sizes(); packed == 0 {
		method = 0
	}
	return heap.Int(int32(method))
}

func entrySize(m classpath.Member) heap.Value {
	size, _ := m.Sizes()
	return heap.Long(int64(size))
}

func entryPackedSize(m classpath.Member) heap.Value {
	_, packed := m.Sizes()
	return heap.Long(int64(packed))
}

func (z *archives) entryBytes(t *interp.Thread, a interp.Args) (heap.Value, error) {
	m := z.member(a[0])
	return bytesOrNull(t, [...][]byte{m.Name(), m.Extra(), m.Comment()}[a[1].Int()])
}

func (z *archives) read(t *interp.Thread, a interp.Args) (heap.Value, error) {
	target, offset, size := a[3].Ref(), a[4].Int(), a[5].Int()
	switch { // Of this one native, Java does not check the arguments.
	case target == heap.Null:
		return heap.Void, native.NullPointer()
	case offset < 0 || size > t.Heap.Length(target)-offset:
		return heap.Void, throw.New(throw.ArrayIndexOutOfBoundsException, "")
	}
	m, out := z.member(a[1]), t.Heap.Bytes(target)[offset:][:size]
	var err error
	work(t, len(out), func() { err = readPacked(m, uint64(a[2].Long()), out) })
	if err != nil {
		return heap.Void, fault(err, "error reading zip file")
	}
	return heap.Int(size), nil
}

// readPacked fills out from a position in the packed data. If the file has been cut short since it
// was mapped, as happens when a build replaces a JAR, it fails instead of crashing.
func readPacked(m classpath.Member, at uint64, out []byte) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			if _, isFault := r.(interface{ Addr() uintptr }); !isFault {
				panic(r)
			}
			err = syscall.EIO
		}
	}()
	data, err := m.Packed(at + uint64(len(out)))
	if err == nil && at <= uint64(len(data)) {
		copy(out, data[at:])
	}
	return err
}
