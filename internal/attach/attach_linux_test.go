package attach

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func echo(r Request) (string, error) {
	if r.Operation == "fail" {
		return "", errors.New("it failed")
	}
	return fmt.Sprintf("%s %q", r.Operation, r.Args), nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnswer(t *testing.T) {
	for _, tt := range []struct{ rule, request, want string }{
		{"a request has three arguments", "1|jcmd|a b||c|", "0\njcmd [\"a b\" \"\" \"c\"]"},
		{"a failure has its text", "1|fail||||", "-1\nit failed\n"},
		{"another version is refused before the rest is read", "2|", "101\n"},
		{"a request that is cut short is not run", "1|jcmd|a", "-1\nthe request is incomplete"},
		{"a request has a limit", "1|jcmd|" + strings.Repeat("a", requestLimit) + "|||", "-1\nthe request is incomplete"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			var reply strings.Builder
			must(t, answer(struct {
				io.Reader
				io.Writer
			}{strings.NewReader(strings.ReplaceAll(tt.request, "|", "\x00")), &reply}, echo))
			if !strings.HasPrefix(reply.String(), tt.want) {
				t.Errorf("the reply is %q, want %q", &reply, tt.want)
			}
		})
	}
}

func ask(t *testing.T, e *Endpoint) {
	t.Helper()
	connection, err := new(net.Dialer).DialContext(t.Context(), "unix", e.socketPath())
	must(t, err)
	_, err = io.WriteString(connection, "1\x00ping\x00\x00\x00\x00")
	must(t, err)
	reply, err := io.ReadAll(connection)
	must(t, errors.Join(err, connection.Close()))
	if !bytes.HasPrefix(reply, []byte("0\nping")) {
		t.Errorf("the reply is %q", reply)
	}
}

func expectMode(t *testing.T, path string, want os.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if got := info.Mode().Perm(); got != want {
		t.Errorf("%s has mode %v, want %v", path, got, want)
	}
}

func expectFiles(t *testing.T, pattern string, want ...string) {
	t.Helper()
	got, err := filepath.Glob(pattern)
	must(t, err)
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the files are %v, want %v", got, want)
	}
}

func TestSocket(t *testing.T) {
	folder := t.TempDir()
	e := NewEndpoint(folder, echo)
	must(t, os.WriteFile(e.socketPath(), nil, 0o600))
	must(t, e.RemoveStaleSocket())
	expectFiles(t, folder+"/*")

	trigger := filepath.Join(folder, ".attach_pid"+e.pid)
	before := e.IsRequested()
	must(t, os.WriteFile(trigger, nil, 0o600))
	if after := e.IsRequested(); before || !after {
		t.Errorf("IsRequested is %v without the tool's file and %v with it", before, after)
	}
	must(t, os.Remove(trigger))

	must(t, e.Listen())
	expectMode(t, e.socketPath(), 0o600)
	ask(t, e)

	must(t, os.Remove(e.socketPath()))
	must(t, e.Listen())
	ask(t, e)

	must(t, e.Close())
	must(t, e.Listen())
	expectFiles(t, folder+"/*")
}

func TestCounters(t *testing.T) {
	const neverAProcess = "2147483647"
	folder := t.TempDir()
	own := filepath.Join(folder, "hsperfdata_ann")
	must(t, os.Mkdir(own, 0o755))
	must(t, os.WriteFile(filepath.Join(own, neverAProcess), nil, 0o600))
	e := NewEndpoint(folder, echo)
	file := filepath.Join(own, e.pid)
	must(t, e.Publish("ann", []Counter{{"sun.rt.javaCommand", "Main"}}))
	expectFiles(t, own+"/*", file)
	expectMode(t, file, 0o600)

	// This is what a VM with the same ID in another container would try.
	twin := NewEndpoint(folder, echo)
	if twin.Publish("ann", nil) == nil {
		t.Error("the file of a live VM was replaced")
	}
	must(t, twin.Close())

	mapping, err := MapCounters(folder, os.Getpid())
	must(t, err)
	if !bytes.Contains(mapping, []byte("sun.rt.javaCommand\x00Main\x00")) {
		t.Errorf("the file has %q", bytes.TrimRight(mapping, "\x00"))
	}
	must(t, UnmapCounters(mapping))
	must(t, e.Close())
	expectFiles(t, own+"/*")
}

func TestCountersNeedAFolderOfTheirOwn(t *testing.T) {
	folder, elsewhere := t.TempDir(), t.TempDir()
	must(t, os.Symlink(elsewhere, filepath.Join(folder, "hsperfdata_link")))
	shared := filepath.Join(folder, "hsperfdata_shared")
	must(t, errors.Join(os.Mkdir(shared, 0o700), os.Chmod(shared, 0o777)))
	for _, user := range []string{"link", "shared"} {
		if NewEndpoint(folder, echo).Publish(user, nil) == nil {
			t.Errorf("the folder of %s was used", user)
		}
	}
	expectFiles(t, folder+"/*/*")
}
