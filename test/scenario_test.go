package test

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
	"gojava/internal/jdk"
)

// A scenario is text as testdata/linking/README.md describes it, being assembled for Scenarios.java.
type scenario struct {
	*testing.T
	text           string
	oldest, newest jdk.Release

	loader  string
	class   *writer.Class
	classes []scenarioClass
	steps   []string
}

type scenarioClass struct {
	loader, name string
	cut          int // How many bytes the file lacks at its end, or has too many if negative.
	*writer.Class
}

func parseScenarios(t *testing.T, text string) (scenarios []*scenario) {
	t.Helper()
	var parts []string
	for _, part := range strings.Split("\n"+text, "\n# ")[1:] {
		for _, tier := range []string{"own", "app", "boot"} {
			parts = append(parts, strings.ReplaceAll(part, "TIER", tier))
			if !strings.Contains(part, "TIER") {
				break
			}
		}
	}
	for _, part := range parts {
		s := &scenario{T: t, text: strings.TrimSpace(part), newest: 999, loader: "one"}
		for _, line := range strings.Split(s.text, "\n")[1:] {
			if member, ok := strings.CutPrefix(line, "  "); ok {
				s.member(member)
			} else {
				s.statement(line)
			}
		}
		scenarios = append(scenarios, s)
	}
	return scenarios
}

func (s *scenario) number(word string) int {
	n, err := strconv.Atoi(word)
	if err != nil {
		s.Fatal(err)
	}
	return n
}

func (s *scenario) step(verb, class string) {
	s.steps = append(s.steps, s.loader+" "+verb+" "+classfile.BinaryName(class))
}

func (s *scenario) statement(line string) {
	switch verb, rest, _ := strings.Cut(line, " "); verb {
	case "since":
		s.oldest = jdk.Release(s.number(rest))
	case "until":
		s.newest = jdk.Release(s.number(rest))
	case "loader":
		words := strings.Fields(rest)
		s.loader = words[0]
		for _, other := range words[min(2, len(words)):] {
			s.step("sees", other)
		}
	case "try":
		s.declare("class Main" + strconv.Itoa(len(s.classes)))
		s.try(rest)
	case "load", "link", "init", "define", "loaded", "withhold", "quiet":
		s.step(verb, rest)
	default:
		s.declare(line)
	}
}

// takeFlags splits a declaration into its flags and the other words.
func takeFlags(line string) (classfile.Flags, []string) {
	named := map[string]classfile.Flags{
		"package": 0, "public": classfile.Public, "private": classfile.Private, "protected": classfile.Protected,
		"static": classfile.Static, "final": classfile.Final, "abstract": classfile.Abstract,
		"native": classfile.Native, "synchronized": classfile.Synchronized,
	}
	flags := classfile.Public
	for words := strings.Fields(line); ; words = words[1:] {
		flag, ok := named[words[0]]
		if !ok {
			return flags, words
		}
		if flag <= classfile.Protected {
			flags &^= classfile.Public
		}
		flags |= flag
	}
}

func (s *scenario) declare(line string) {
	flags, words := takeFlags(line)
	c := writer.New(words[1], classfile.ObjectClass)
	if at := slices.Index(words, "extends"); at > 0 {
		c.Super = words[at+1]
	}
	if at := slices.Index(words, "implements"); at > 0 {
		c.Interfaces = words[at+1:]
	}
	s.class, s.classes = c, append(s.classes, scenarioClass{s.loader, c.Name, 0, c})
	c.Flags = flags | classfile.Super
	if words[0] == "interface" {
		c.Flags = flags | classfile.Interface | classfile.Abstract
	} else {
		s.member("<init>()V = aload_0, invokespecial " + c.Super + " <init> ()V, return")
	}
}

func (s *scenario) member(line string) {
	c := s.class
	head, body, _ := strings.Cut(line, " = ")
	flags, words := takeFlags(head)
	name, rest, isMethod := strings.Cut(words[0], "(")
	switch descriptor := "(" + rest; {
	case name == "try":
		s.try(strings.TrimPrefix(line, "try "))
	case name == "version":
		major, minor, _ := strings.Cut(words[1], ".")
		c.Major, c.Minor = uint16(s.number(major)), uint16(s.number("0"+minor))
	case name == "narrow":
		c.NarrowCode = true
	case name == "cut":
		s.classes[slices.IndexFunc(s.classes, func(each scenarioClass) bool { return each.Class == c })].cut = s.number(words[1])
	case name == "named":
		c.Name = words[1]
	case name == "NestHost":
		c.Attribute(name, writer.U2(c.Pool.Class(words[1])))
	case name == "NestMembers", name == "PermittedSubclasses":
		contents := writer.U2(len(words) - 1)
		for _, class := range words[1:] {
			contents = append(contents, writer.U2(c.Pool.Class(class))...)
		}
		c.Attribute(name, contents)
	case !isMethod:
		c.Field(flags, name, words[1])
	case flags.Has(classfile.Abstract | classfile.Native):
		c.Method(flags, name, descriptor)
	default:
		if body == "" {
			body = "ldc_w " + c.Name + "." + name + ", say, aconst_null, areturn"
			if strings.HasSuffix(descriptor, "V") {
				body = strings.TrimSuffix(body, "aconst_null, areturn") + "return"
			}
		}
		classtest.Assemble(s, &c.Pool, c.Method(flags, name, descriptor).Code(8, 8), s.expandConstants(expandMacros(body)))
	}
}

// try adds a method to the current class, and a Runnable beside it through which the player calls that.
func (s *scenario) try(code string) {
	owner, n := s.class, strconv.Itoa(len(s.classes))
	s.member("static try" + n + "()V = " + code + ", return")
	runner, tag := owner.Name+"Try"+n, ""
	if owner.Flags.Has(classfile.Interface) {
		tag = "interface "
	}
	s.declare("class " + runner + " implements java/lang/Runnable")
	s.member("run()V = invokestatic " + tag + owner.Name + " try" + n + " ()V, return")
	s.step("try", runner+" "+code)
	s.step("try", runner+" again")
	s.class = owner
}

var macro = regexp.MustCompile(`\b(make|fail|hide|nest) [^, ]+|\bsay\b`)

func expandMacros(code string) string {
	const hide = "invokestatic java/lang/invoke/MethodHandles lookup ()Ljava/lang/invoke/MethodHandles$Lookup;, ldc_w %s, iconst_%d, " +
		"invokestatic Scenarios hide (Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Z)Ljava/lang/Object;"
	return macro.ReplaceAllStringFunc(code, func(call string) string {
		verb, class, _ := strings.Cut(call, " ")
		construct := "new " + class + ", dup, invokespecial " + class + " <init> ()V"
		return map[string]string{
			"say": "invokestatic Scenarios say (Ljava/lang/Object;)V", "make": construct, "fail": construct + ", athrow",
			"hide": fmt.Sprintf(hide, classfile.BinaryName(class), 0), "nest": fmt.Sprintf(hide, classfile.BinaryName(class), 1),
		}[verb]
	})
}

var constantMacro = regexp.MustCompile(`\b(constant|site) [^,]+`)

func (s *scenario) expandConstants(code string) string {
	return constantMacro.ReplaceAllStringFunc(code, func(call string) string {
		words := strings.Fields(call)
		i := s.constant(words[1], words[2:]...)
		if words[0] == "site" {
			return fmt.Sprintf("raw %d %d %d 0 0", classfile.OpInvokedynamic, i>>8, i&0xFF)
		}
		return fmt.Sprintf("raw %d %d %d", classfile.OpLdcW, i>>8, i&0xFF)
	})
}

func (s *scenario) constant(text string, arguments ...string) classfile.Index {
	pool, parts := &s.class.Pool, strings.Split(text, ":")
	switch parts[0] {
	case "class":
		return pool.Class(parts[1])
	case "type":
		return pool.MethodType(parts[1])
	case "field", "method", "interface":
		tag := classfile.TagFieldref + classfile.Tag(slices.Index([]string{"field", "method", "interface"}, parts[0]))
		return pool.MethodHandle(classfile.RefKind(s.number(parts[1])), pool.Member(tag, parts[2], parts[3], parts[4]))
	}
	var indexes []classfile.Index
	for _, argument := range arguments {
		indexes = append(indexes, s.constant(argument))
	}
	tag := classfile.TagDynamic
	if parts[1][0] == '(' {
		tag = classfile.TagInvokeDynamic
	}
	bootstrap := s.constant("method:6:Scenarios:bootstrap:(Ljava/lang/invoke/MethodHandles$Lookup;[Ljava/lang/Object;)Ljava/lang/Object;")
	return pool.Dynamic(tag, s.class.Bootstrap(bootstrap, indexes...), parts[0], parts[1])
}

func (s *scenario) encode() (b []byte) {
	line := func(text string) { b = append(append(b, writer.U2(len(text))...), text...) }
	for _, c := range s.classes {
		data := append(classtest.Bytes(s, c.Class), make([]byte, max(-c.cut, 0))...)
		data = data[:len(data)-max(c.cut, 0)]
		line(c.loader + " file " + classfile.BinaryName(c.name) + " ")
		b = append(binary.BigEndian.AppendUint32(b, uint32(len(data))), data...)
	}
	for _, step := range s.steps {
		line(step)
	}
	line("")
	return b
}
