package test

import (
	"bufio"
	"context"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gojava/internal/jdk"
	"gojava/internal/jdk/jdktest"
	"gojava/internal/jdwp/wire"
	"gojava/internal/jit"
)

const awaitDebugger = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0"

// compileForDebugging compiles files of the repository, and returns the class path that has them and JDI.
func (s shell) compileForDebugging(files ...string) string {
	s.Helper()
	path := ".:" + filepath.Join(s.jdk.Home, "lib/tools.jar")
	args := []string{"-g", "-d", ".", "-cp", path}
	for _, file := range files {
		absolute, err := filepath.Abs("../" + file)
		s.must(err)
		args = append(args, absolute)
	}
	s.tool("javac", args...)
	return path
}

// A conversation is a program that is running.
type conversation struct {
	shell
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (s shell) converse(program string, args ...string) conversation {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), hangLimit)
	s.Cleanup(cancel)
	return s.converseUntil(ctx, program, args...)
}

func (s shell) converseUntil(ctx context.Context, program string, args ...string) conversation {
	s.Helper()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, s.env, s.Output()
	in, err := cmd.StdinPipe()
	s.must(err)
	out, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	return conversation{s, cmd, in, bufio.NewReader(out)}
}

// await reads up to the end of a text, and returns what came before it.
func (c conversation) await(text string) string {
	c.Helper()
	var read strings.Builder
	for !strings.HasSuffix(read.String(), text) {
		b, err := c.out.ReadByte()
		if err != nil {
			c.Fatalf("%v, waiting for %q after:\n%s", err, text, &read)
		}
		read.WriteByte(b)
	}
	return strings.TrimSuffix(read.String(), text)
}

// debugAddress returns where the program next says that it listens.
func (c conversation) debugAddress() string {
	c.Helper()
	c.await("Listening for transport dt_socket at address: ")
	return "127.0.0.1:" + c.await("\n")
}

// end returns the rest of the output of a program that succeeds.
func (c conversation) end() string {
	c.Helper()
	c.must(c.in.Close())
	rest, err := io.ReadAll(c.out)
	c.must(err)
	c.must(c.cmd.Wait())
	return string(rest)
}

func TestDebuggerSeesWhatItDoesUnderJava(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		path := sh.compileForDebugging("testdata/debugger/Subject.java", "testdata/debugger/Session.java")
		want := sh.java("-cp", path, "Session", j.Tool("java"))
		if !strings.HasSuffix(want.stdout, "[unloaded, Subject$Passing, later]\n") {
			t.Fatalf("under java:\n%s%s", want.stdout, want.stderr)
		}
		for _, mode := range []string{"-Xmixed", "-Xcomp", "-XX:+OptimizeAtOnce", "-Xint"} {
			t.Run(mode, func(t *testing.T) {
				sh.in(t).expect(sh.in(t).java("-cp", path, "Session", sh.link("gojava"), mode), want, false)
			})
		}
	})
}

func TestDebuggerReadsAndChangesOptimisedFrames(t *testing.T) {
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		path := sh.compileForDebugging("testdata/debugger/Hot.java", "testdata/debugger/HotSession.java", "testdata/debugger/Session.java")
		want := sh.java("-cp", path, "HotSession", j.Tool("java"), "-Xint")
		if !strings.HasSuffix(want.stdout, "[caught 40004]\n") {
			t.Fatalf("under java:\n%s%s", want.stdout, want.stderr)
		}
		for _, called := range [][]string{{"inner", "*"}, {"outer", "caught", "descend", "enter"}} { // The others are inlined.
			args := []string{"-cp", path, "HotSession", sh.link("gojava"), "-XX:+OptimizeAtOnce", "-XX:CompileCommand=compileonly,Hot*::*", "-XX:+PrintCompilation"}
			for _, method := range called {
				args = append(args, "-XX:CompileCommand=dontinline,Hot::"+method)
			}
			got := sh.java(args...)
			if got.stdout != want.stdout {
				t.Errorf("with calls of %s: %s\n%s", called, firstDifference(got.stdout, want.stdout), got.stderr)
			}
			for method, times := range map[string]int{called[0]: 4, "caught": 1, "descend": 1, "enter": 1} { // Each stop takes the code back.
				if n := strings.Count(got.stderr, "Hot::"+method+" optimised ("); jit.Supported && n < times {
					t.Errorf("with calls of %s, %s was optimised %d times:\n%s", called, method, n, got.stderr)
				}
			}
		}
	})
}

// The walk's commands are typed, and its other lines must appear, with anything in place of "...".
func TestWalkThroughDelegationWithJdb(t *testing.T) {
	const prompt = "main[1] "
	page, err := os.ReadFile("../docs/class-loading.md")
	if err != nil {
		t.Fatal(err)
	}
	_, walk, _ := strings.Cut(string(page), "$ jdb -attach 127.0.0.1:5005\n")
	walk, _, _ = strings.Cut(walk, "```")
	jdktest.Each(t, func(t *testing.T, j jdk.JDK) {
		t.Parallel()
		sh := newShell(t, j)
		sh.compileForDebugging("examples/class-loading/Delegation.java")
		alone := sh.gojava("-verbose:class", "Delegation").stdout
		program := sh.converse(sh.link("gojava"), awaitDebugger, "-verbose:class", "Delegation")
		jdb := sh.converse(j.Tool("jdb"), "-attach", program.debugAddress())
		for line := range strings.Lines(walk) {
			if command, ok := strings.CutPrefix(line, prompt); ok {
				jdb.await(prompt)
				_, err := io.WriteString(jdb.in, command)
				sh.must(err)
				continue
			}
			for _, part := range regexp.MustCompile(`\.\.\.|: `).Split(strings.TrimSpace(line), -1) {
				jdb.await(part)
			}
		}
		jdb.end()
		got, want := fromMainClassOn(program.end()), fromMainClassOn(alone)
		if want == "" || got != want {
			t.Errorf("other classes load under the debugger: %s", firstDifference(got, want))
		}
	})
}

// fromMainClassOn returns the output that follows the loading of Delegation, without times and addresses.
// It leaves out java.util.concurrent, which the library's own threads load whenever they first wait.
func fromMainClassOn(output string) string {
	_, rest, _ := strings.Cut(output, "Delegation")
	return regexp.MustCompile(`(?m)^.*java\.util\.concurrent\..*\n|\[[\d.]+s\]|0x[0-9a-f]+`).ReplaceAllString(rest, "")
}

// A rawDebugger sends packets that no real one would.
type rawDebugger struct {
	conversation
	net.Conn
}

func (c conversation) attachRaw() rawDebugger {
	c.Helper()
	const handshake = "JDWP-Handshake"
	conn, err := net.Dial("tcp", c.debugAddress())
	c.must(err)
	_, err = io.WriteString(conn, handshake)
	c.must(err)
	_, err = io.ReadFull(conn, make([]byte, len(handshake)))
	c.must(err)
	return rawDebugger{c, conn}
}

func (d rawDebugger) ask(set, command int, data []byte) wire.Packet {
	d.Helper()
	_, err := d.Write(wire.Packet{Code: uint16(set<<8 | command), Data: data}.Append(nil))
	d.must(err)
	for {
		p, err := wire.ReadPacket(d.Conn)
		if err != nil {
			d.Fatalf("command %d.%d with %x: %v", set, command, data, err)
		}
		if p.IsReply {
			return p
		}
	}
}

func TestMalformedPacketsDoNotEndTheProgram(t *testing.T) {
	t.Parallel()
	sh := newShell(t, jdktest.All(t)[0])
	sh.write("Patient.java", `class Patient { public static void main(String[] args) throws Exception { System.out.println(System.in.read()); } }`)
	sh.tool("javac", "Patient.java")
	program := sh.converse(sh.link("gojava"), awaitDebugger, "Patient")
	d := program.attachRaw()
	d.ask(1, 3, nil) // These two make the small numbers IDs of classes and threads.
	d.ask(1, 4, nil)
	// The commands that end the program, let it run, or change it when they happen to be well formed.
	effective := [][2]int{{1, 6}, {1, 9}, {1, 10}, {3, 2}, {9, 3}, {11, 3}, {11, 10}, {11, 11}, {13, 3}}
	random, refused := rand.New(rand.NewPCG(3, 4)), 0
	for range 6000 {
		set, command := random.IntN(19), random.IntN(23)
		var w wire.Writer
		for range random.IntN(6) {
			switch n := random.IntN(1 << random.IntN(9)); random.IntN(5) {
			case 0:
				w.Byte(byte(n))
			case 1:
				w.Int(n - 1)
			case 2:
				w.Long(uint64(n)<<16 | random.Uint64N(8))
			default:
				w.Long(uint64(n))
			}
		}
		if !slices.Contains(effective, [2]int{set, command}) && d.ask(set, command, w.Data).Code != 0 {
			refused++
		}
	}
	if reply := d.ask(1, 7, nil); len(reply.Data) != 20 || refused == 0 {
		t.Errorf("after %d refusals, IDSizes gives %v", refused, reply)
	}
	_, err := d.Write([]byte("\xff\xff\xff\xff too long"))
	sh.must(err)
	next := program.attachRaw()
	if reply := next.ask(1, 7, nil); len(reply.Data) != 20 {
		t.Errorf("for a second debugger, IDSizes gives %v", reply)
	}
	if got := program.end(); got != "-1\n" {
		t.Errorf("the program printed:\n%s", got)
	}
	sh.must(d.Close())
	sh.must(next.Close())
}
