package recall

import (
	"bytes"
	"io/fs"
	"testing"

	"gojava/internal/cache"
	"gojava/internal/classfile"
	"gojava/internal/loader/loadertest"
	"gojava/internal/natives/zip/transcript"
	"gojava/internal/zlib"
)

// An image has classes in the module "tools".
type image loadertest.Files

func (i image) Find(name, module string) ([]byte, string, error) {
	if module != "tools" || i[name] == nil {
		return nil, "", fs.ErrNotExist
	}
	return i[name], "jrt:/tools", nil
}

// runs are the runs of one program.
type runs struct {
	library         image
	notes, contents []byte
}

var checked = classfile.Options{Release: 17, Name: "A"}

func (r *runs) run(program func(*Memory)) Counts {
	m := New(r.notes, Options{
		Boot: r.library, IsLibrary: func(source string) bool { return source == "jrt:/tools" },
		ReadContents: func() []byte { return r.contents }, Parsing: classfile.Options{Release: 17},
	})
	program(m)
	r.notes = m.Encode(FullBoot, nil)
	if contents := m.EncodeContents(); contents != nil {
		r.contents = bytes.Join(contents, nil)
	}
	return m.Counts()
}

// define does as a loader, and fails unless the outcome is that of parsing the data.
func define(t *testing.T, m *Memory, source string, data []byte, options classfile.Options) *classfile.File {
	t.Helper()
	lent := bytes.Clone(data)
	own := m.Own(options.Name, source, lent)
	clear(lent)
	c, err := m.Parse(own, options)
	if _, want := classfile.Parse(data, options); (err == nil) != (want == nil) || err == nil && !bytes.Equal(c.File.Pool.Data(), data) {
		t.Fatalf("the file is not the one that was given, or %v is not %v", err, want)
	}
	if err != nil {
		return nil
	}
	return c.File
}

func inflated(data []byte) *transcript.Transcript {
	request := transcript.Request{Input: cache.Digest(append([]byte("packed"), data...)), Room: len(data)}
	return &transcript.Transcript{Calls: []transcript.Call{{Request: request, Progress: zlib.Progress{Read: 7, Written: len(data), Finished: true}}}, Output: data}
}

func TestAFileIsReadyOnlyForTheSameBytesAndOptions(t *testing.T) {
	sound, changed := loadertest.FilesOf(t, "class A | one I")["A"], loadertest.FilesOf(t, "class A | two I")["A"]
	illegal := loadertest.FilesOf(t, "class A | a;b I")["A"]
	trusted := checked
	trusted.Trusted = true
	for _, source := range []string{"jrt:/tools", "file:/a.jar"} {
		for _, tt := range []struct {
			rule          string
			first, second []byte
			firstOptions  classfile.Options
			ready         int
		}{
			{"the same file is ready once", sound, sound, checked, 1},
			{"another of the same name and size is not", sound, changed, checked, 0},
			{"one that was trusted is checked", illegal, illegal, trusted, 0},
		} {
			t.Run(source+" "+tt.rule, func(t *testing.T) {
				r := runs{library: image{"A": tt.first}}
				r.run(func(m *Memory) {
					m.Remember(inflated(tt.first))
					define(t, m, source, tt.first, tt.firstOptions)
				})
				got := r.run(func(m *Memory) {
					if one := define(t, m, source, tt.second, checked); one != nil && one == define(t, m, source, tt.second, checked) {
						t.Error("two classes share a file")
					}
				})
				if got.Parsed != tt.ready {
					t.Errorf("%d files were ready, want %d", got.Parsed, tt.ready)
				}
			})
		}
	}
}

func TestOnlyWhatWasInflatedAndThenDefinedIsKept(t *testing.T) {
	files := loadertest.FilesOf(t, "class A | packed I", "class Scanned", "class Generated")
	var r runs
	r.run(func(m *Memory) {
		m.Remember(inflated(files["A"]))
		m.Remember(inflated(files["Scanned"]))
		define(t, m, "file:/a.jar", files["A"], checked)
		define(t, m, "file:/a.jar", files["Generated"], classfile.Options{Release: 17, Name: "Generated"})
	})
	for name, want := range map[string]bool{"A": true, "Scanned": false, "Generated": false} {
		if got := bytes.Contains(r.contents, files[name]); got != want || bytes.Contains(r.notes, []byte("Generated")) {
			t.Errorf("%s: kept is %v", name, got)
		}
	}
	for idle := range mostIdle + 2 { // Other jobs, each with a new class, push it out in the end.
		other := loadertest.FilesOf(t, "class A | job"+string(rune('a'+idle))+" I")["A"]
		r.run(func(m *Memory) {
			want := inflated(files["A"])
			got := m.Recall(want.Calls[0].Request)
			if (got != nil) != (idle <= mostIdle) || got != nil && (got.Calls[0] != want.Calls[0] || !bytes.Equal(got.Output, want.Output)) {
				t.Errorf("after %d other jobs, the transcript is %v", idle, got)
			}
			m.Remember(inflated(other))
			define(t, m, "file:/a.jar", other, checked)
		})
	}
}
