package dump

import (
	"strings"
	"testing"
)

func TestDeadlocks(t *testing.T) {
	// Thread i is named by letter i, and waits for the thread that holders names there, or for none.
	for _, tt := range []struct{ rule, holders, waits, want string }{
		{"a chain is no deadlock", "bc-", "mmm", ""},
		{"two threads hold each other up", "ba", "mm", "ab"},
		{"a thread can wait for itself", "a", "s", "a"},
		{"a thread that waits for a cycle is not in it", "bcb", "mmm", "bc"},
		{"a cycle is reported once", "baab", "mmmm", "ab"},
		{"cycles are apart", "badc", "mmss", "ab cd"},
		{"kinds of wait mix", "bca", "msm", "abc"},
		{"another kind of wait breaks a cycle", "ba", "mn", ""},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			threads := make([]*Thread, len(tt.holders))
			for i := range threads {
				threads[i] = &Thread{Name: string(rune('a' + i)), Wait: map[byte]Wait{'m': Monitor, 's': Synchronizer, 'n': Notification}[tt.waits[i]]}
			}
			for i, holder := range tt.holders {
				if holder != '-' {
					threads[i].Holder = threads[holder-'a']
				}
			}
			var got strings.Builder
			for _, cycle := range Deadlocks(threads, Monitor, Synchronizer) {
				for _, member := range cycle {
					got.WriteString(member.Name)
				}
				got.WriteString(" ")
			}
			if strings.TrimSpace(got.String()) != tt.want {
				t.Errorf("cycles %q, want %q", &got, tt.want)
			}
		})
	}
}
