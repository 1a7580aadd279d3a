package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestConfigFile(t *testing.T) {
	t.Setenv("HOME", "/home/é")
	manyJars := strings.Repeat("lib/[a]-1.0.jar:", 5000) + "out"
	for _, tt := range []struct{ rule, text, want string }{
		{"an empty file is version 1", "", "map[]"},
		{"so is one without a version", "# A comment.\nmax-heap = '1g'", "map[max-heap:1g]"},
		{"another version is refused", "version = 2", `only "version = 1", and found "2"`},
		{"Windows may have saved it", "\xFF\xFEw\x00h\x00y\x00=\x001\x00\r\x00\n\x00", "map[why:1]"},
		{"~ is the home in a list", "class-path = ['~/a', 'b/~/c', '~', '~d']", "[/home/é/a b/~/c /home/é ~d]"},
		{"and after a colon", "class-path = 'a:~/b'", "[a /home/é/b]"},
		{"and in one file's name", "report = '~/a:~/b'", "report:/home/é/a:~/b"},
		{"but only in paths", "why = '~/a'", "why:~/a"},
		{"one file is no list", "report = ['a', 'b']", "takes one path"},
		{"a list is flat", "class-path = [['a']]", "cannot hold lists"},
		{"strings are not structure", "class-path = \"" + manyJars + "\"", " out]"},
		{"nor are long strings and comments", "# " + manyJars + "\nclass-path = '''\n" + manyJars + "'''", " out]"},
		{"size has a limit", strings.Repeat("\n", maxConfigBytes+1), "limit of 1 MiB"},
		{"dotted keys have a limit", strings.Repeat("a.", 20_000) + "a = 1", "limit of 1000 keys"},
		{"nested lists have a limit", `a = ["\"", '\', """a"""", ` + strings.Repeat("[", 20_000), "limit of 1000 keys"},
		{"nested tables have a limit", strings.Repeat("a = {", 20_000), "limit of 1000 keys"},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "config.toml")
			if err := os.WriteFile(path, []byte(tt.text), 0o644); err != nil {
				t.Fatal(err)
			}
			values, err := readConfigFile(path, []string{"class-path", "max-heap", "report", "why"})
			got := fmt.Sprint(values)
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, tt.want) {
				t.Errorf("got %.200s, want %s", got, tt.want)
			}
		})
	}
}

func TestEndlessConfigFile(t *testing.T) {
	if _, err := readConfigFile("/dev/zero", nil); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestUnusableHomeHasNoConfigFile(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", "")
	for _, home := range []string{"", "relative", "/dev/null", "/" + strings.Repeat("x", 5000)} {
		t.Setenv("HOME", home)
		if got := defaultConfigFile(); got != "" {
			t.Errorf("with HOME=%.20s the file is %.40s", home, got)
		}
	}
}
