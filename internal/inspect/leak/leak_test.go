package leak

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/inspect"
)

func TestSuspects(t *testing.T) {
	for _, tt := range []struct {
		rule   string
		closed []bool // Oldest first.
		want   []int
	}{
		{"a lone open loader is in use", []bool{false}, nil},
		{"a closed one is suspect", []bool{true}, []int{0}},
		{"only the newest open one is spared", []bool{false, true, false}, []int{0, 1}},
		{"an older one is spared if the newer are closed", []bool{false, true}, []int{1}},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			var p pile
			for _, closed := range tt.closed {
				p.members = append(p.members, &member{closed: closed})
			}
			var got []int
			for _, m := range p.findSuspects() {
				got = append(got, slices.Index(p.members, m))
			}
			if !slices.Equal(got, tt.want) {
				t.Errorf("the suspects are %v, want %v", got, tt.want)
			}
		})
	}
}

func TestCutsDropOnlyTheirRoots(t *testing.T) {
	const ended, other heap.Ref = 8, 16
	fixed, innocent := new(class.Method), new(class.Method)
	cs := newCuts()
	cs.add(cut{cutKey: cutKey{method: fixed}})
	cs.add(cut{threads: []heap.Ref{ended}})
	for _, tt := range []struct {
		rule   string
		root   inspect.Root
		spared bool
	}{
		{"a variable of the method goes", inspect.Root{Kind: inspect.Local, Object: other, Frame: class.Frame{Method: fixed}}, false},
		{"one of another method stays", inspect.Root{Kind: inspect.Local, Object: other, Frame: class.Frame{Method: innocent}}, true},
		{"the thread that ends goes", inspect.Root{Kind: inspect.ThreadObject, Object: ended}, false},
		{"another thread stays", inspect.Root{Kind: inspect.ThreadObject, Object: other}, true},
	} {
		if cs.sparesRoot(tt.root) != tt.spared {
			t.Errorf("it is untrue that %s", tt.rule)
		}
	}
}

func TestLongChainKeepsItsEnds(t *testing.T) {
	var links []Link
	for i := range 1500 {
		links = append(links, Link{Via: "next", Object: "node " + strconv.Itoa(i)})
	}
	report := Report{Leaks: []Leak{{Holders: []Holder{{Chain: shorten(links), Effect: effect(1200, 3, 1203)}}}}}
	var out strings.Builder
	report.Print(&out, false)
	for _, want := range []string{"next: node 0\n", "node 6\n    -> ...   1,486 more\n    -> next  node 1493\n", "node 1499\n", "That frees 1,200, and leaves 3."} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &out)
		}
	}
}
