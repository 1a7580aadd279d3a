package launch

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestSplitArgFile(t *testing.T) {
	for _, tt := range []struct {
		rule, text string
		want       []string
	}{
		{"white space separates", " a\tb\r\n\fc", []string{"a", "b", "c"}},
		{"quotes protect", `"a b" 'c "d"' "#" e"f g"h`, []string{"a b", `c "d"`, "#", "ef gh"}},
		{"comments run to the end of the line", "a # b\rc #d", []string{"a", "c"}},
		{"a comment swallows the text that it touches", "a#b\n\"c\"d#\ne", []string{"ce"}},
		{"backslashes escape only in quotes", `C:\new "C:\\x\t\q\""`, []string{`C:\new`, "C:\\x\tq\""}},
		{"a backslash continues a quote", "\"a \\\r\n   b\"", []string{"a b"}},
		{"a line's end closes a quote", "\"a b\nc", []string{"a b", "c"}},
		{"an empty word counts except at the very end", `"" a ""`, []string{"", "a"}},
		{"an unfinished escape drops its word", `a "b\`, []string{"a"}},
	} {
		if got := splitArgFile(tt.text); !slices.Equal(got, tt.want) {
			t.Errorf("%s: %q gave %q, want %q", tt.rule, tt.text, got, tt.want)
		}
	}
}

func TestArgFilesAreLimitedTogether(t *testing.T) {
	inFolderWith(t, map[string]string{"small": "-ea", "large": ""})
	if err := os.Truncate("large", maxArgFileBytes-2); err != nil {
		t.Fatal(err)
	}
	if _, err := Split([]string{"@small", "@large"}, nil); err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("got %v, want the limit named", err)
	}
}

// FuzzArgFile checks that any text splits, and that its words survive being quoted and split again.
func FuzzArgFile(f *testing.F) {
	f.Add("-cp \"my classes\" # comment\r\n-Da='b \\\n c' Main \"\\t\" \"\" x")
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		splitVariable(text)
		first := splitArgFile(text)
		var quoted strings.Builder
		for _, word := range first {
			quoted.WriteString(`"` + quote.Replace(word) + "\"\n")
		}
		if second := splitArgFile(quoted.String()); !slices.Equal(first, second) {
			t.Errorf("%q gave %q, and then %q", text, first, second)
		}
	})
}
