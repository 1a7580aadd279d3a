package zip

import (
	"bytes"
	"errors"
	"io/fs"

	"gojava/internal/classpath"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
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
	jars sharedJars
	open native.Handles[zipFile]
}

const positionBits = 27 // A central directory of 4 GB has fewer records.

func (z *archives) zipFileTable() native.Table {
	return native.Table{Class: zipFileClass, Until: 8, Methods: []native.Method{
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
	return native.Table{Class: "java/util/jar/JarFile", Until: 8, Methods: []native.Method{
		{Method: "getMetaInfEntryNames()[Ljava/lang/String;", Func: z.metaInfNames},
	}}
}

func (z *archives) openFile(t *java.Env, a java.Args) (heap.Value, error) {
	name, mode := a[0].Ref(), a[1].Int()
	const openDelete = 4
	path, err := z.host.PathBytes(t, name)
	if err != nil {
		return heap.Void, err
	}
	var jar *sharedJar
	t.Blocking(func() {
		jar, err = z.jars.acquire(path)
		if mode&openDelete != 0 {
			_ = sys.Unlink(path) // As in the JDK, the archive is usable even if it stays.
		}
	})
	if cause, ok := errors.AsType[*fs.PathError](err); ok && cause.Op == "open" {
		return heap.Void, throw.Newf(throw.FileNotFoundException, "%s (%s)", t.GoString(name), sys.Strerror(cause.Err))
	}
	if err != nil {
		return heap.Void, fault(err, "error in opening zip file")
	}
	return heap.Long(z.open.Add(&zipFile{sharedJar: jar})), nil
}

// Members that JDK 8 refuses on opening.
var (
	errEncrypted = errors.New("a member is encrypted")
	errMethod    = errors.New("a member has an unknown compression method")
)

func openChecked(path string) (*classpath.Jar, error) {
	jar, err := classpath.OpenJar(path)
	if err != nil {
		return nil, err
	}
	for i := range jar.Len() {
		m := jar.Member(i)
		if m.Encrypted() {
			return nil, errors.Join(errEncrypted, jar.Close())
		}
		if _, known := m.Method(); !known {
			return nil, errors.Join(errMethod, jar.Close())
		}
	}
	return jar, nil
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
		{errEncrypted, "invalid CEN header (encrypted entry)"},
		{errMethod, "invalid CEN header (bad compression method)"},
		{classpath.ErrLocalSignature, "invalid LOC header (bad signature)"},
		{errPackedData, "ZIP_Read: error reading zip file"},
	} {
		if errors.Is(err, known.err) {
			return throw.New(zipException, known.message)
		}
	}
	return throw.New(zipException, otherwise)
}

func (z *archives) close(t *java.Env, a java.Args) (heap.Value, error) {
	file := z.open.Remove(a[0].Long())
	var err error
	t.Blocking(func() { err = z.jars.release(file.sharedJar) })
	if err != nil {
		return heap.Void, throw.New(throw.IOException, sys.Strerror(err))
	}
	return heap.Void, nil
}

func (z *archives) ofArchive(property func(*classpath.Jar) heap.Value) java.Native {
	return func(_ *java.Env, a java.Args) (heap.Value, error) {
		archive := a[0].Long()
		return property(z.open.Get(archive).Jar), nil
	}
}

func (z *archives) bytesOfArchive(part func(*classpath.Jar) []byte) java.Native {
	return func(t *java.Env, a java.Args) (heap.Value, error) {
		archive := a[0].Long()
		return bytesOrNull(t, part(z.open.Get(archive).Jar))
	}
}

func bytesOrNull(t *java.Env, data []byte) (heap.Value, error) {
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

func (z *archives) metaInfNames(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	jar := z.open.Get(t.Fields(this, zipFileClass).Long("jzfile"))
	if jar == nil {
		return heap.Void, throw.New(throw.IllegalStateException, "zip file closed")
	}
	names := metaInf(jar.Jar)
	if names == nil {
		return heap.Null.Value(), nil
	}
	return native.Object(t.NewStrings(names))
}

func entryHandle(archive int64, position int) heap.Value {
	return heap.Long(archive<<positionBits | int64(position))
}

func positionOf(entry int64) int { return int(entry & (1<<positionBits - 1)) }

func (z *archives) member(handle int64) classpath.Member {
	return z.open.Get(handle >> positionBits).Member(positionOf(handle))
}

func (z *archives) entryByName(t *java.Env, a java.Args) (heap.Value, error) {
	archive, name, orFolder := a[0].Long(), string(t.Heap.Bytes(a[1].Ref())), a[2].Bool()
	jar := z.open.Get(archive)
	position := jar.Index(name)
	if position < 0 && orFolder && name != "" && name[len(name)-1] != '/' {
		position = jar.Index(name + "/")
	}
	if position < 0 {
		return heap.Long(0), nil
	}
	return entryHandle(archive, position), nil
}

func entryByPosition(_ *java.Env, a java.Args) (heap.Value, error) {
	archive, position := a[0].Long(), int(a[1].Int())
	return entryHandle(archive, position), nil
}

func (z *archives) ofEntry(property func(classpath.Member) heap.Value) java.Native {
	return func(_ *java.Env, a java.Args) (heap.Value, error) {
		entry := a[0].Long()
		return property(z.member(entry)), nil
	}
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

func (z *archives) entryBytes(t *java.Env, a java.Args) (heap.Value, error) {
	entry, part := a[0].Long(), a[1].Int()
	m := z.member(entry)
	return bytesOrNull(t, [...][]byte{m.Name(), m.Extra(), m.Comment()}[part])
}

func (z *archives) read(t *java.Env, a java.Args) (heap.Value, error) {
	file, position, from := z.open.Get(a[0].Long()), positionOf(a[1].Long()), a[2].Long()
	target, offset, size := a[3].Ref(), a[4].Int(), a[5].Int()
	switch { // The library does not check these arguments.
	case target == heap.Null:
		return heap.Void, native.NullPointer()
	case offset < 0 || size > t.Heap.Length(target)-offset:
		return heap.Void, throw.New(throw.ArrayIndexOutOfBoundsException, "")
	}
	out := t.Heap.Bytes(target)[offset:][:size]
	var err error
	t.Blocking(func() { err = file.readPacked(position, from, out) })
	if err != nil {
		return heap.Void, fault(err, "error reading zip file")
	}
	return heap.Int(size), nil
}
