package config

import "testing"

func TestCompileCommands(t *testing.T) {
	for _, tt := range []struct {
		command  string
		excludes bool // java/lang/String.indexOf(II)I
	}{
		{"exclude,java.lang.String::indexOf", true},
		{"exclude,java/lang/String.indexOf", true},
		{"exclude java/lang/String indexOf", true},
		{"Exclude,java/lang/String,indexOf", true},
		{"exclude,*String::index*", true},
		{"exclude,*lang*::*", true},
		{"exclude,java.lang.String::indexOf(II)I", true},
		{"exclude,java.lang.String::indexOf(I)I", false},
		{"exclude,java.lang.String::index", false},
		{"exclude,String::indexOf", false},
		{"compileonly,java.lang.String::*", false},
		{"compileonly,a.B::c", true},
		{"dontinline,java.lang.String::indexOf", false},
		{"quiet", false},
	} {
		command, err := ParseCompileCommand(tt.command)
		all := CompilerCommands{Commands: []CompileCommand{command}}
		if got := all.Excludes("java/lang/String", "indexOf", "(II)I"); err != nil || got != tt.excludes {
			t.Errorf("%q excludes: %v, %v; want %v", tt.command, got, err, tt.excludes)
		}
	}
	for _, bad := range []string{"exclude", "exclude,", "exclude,String", "print,::m", "dontinline,a.B::"} {
		if command, err := ParseCompileCommand(bad); err == nil {
			t.Errorf("%q is taken as %+v", bad, command)
		}
	}
}
