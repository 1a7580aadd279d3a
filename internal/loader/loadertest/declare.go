package loadertest

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"

	cf "gojava/internal/classfile"
	"gojava/internal/classfile/classtest"
	"gojava/internal/classfile/writer"
)

// Declare assembles a class from a heading and members, with bars between them:
//
//	public abstract class p/Dog extends Animal implements Pet Loud version 52 | static legs I | age ()I = iconst_3, ireturn
//
// The heading may also say "host X", "members X Y" or "permits X Y". Code is in the syntax of
// [classtest.Assemble], and a method that needs code and is given none throws null. A static int or String
// field may have "= constant".
func Declare(t testing.TB, declaration string) *writer.Class {
	t.Helper()
	parts := strings.Split(declaration, "|")
	c := heading(t, parts[0])
	for _, member := range parts[1:] {
		signature, value, _ := strings.Cut(member, " = ")
		flags, words := modifiers(signature)
		name, descriptor, value := words[0], words[1], strings.TrimSpace(value)
		switch {
		case descriptor[0] == '(' && flags.Has(cf.Abstract|cf.Native):
			c.Method(flags, name, descriptor)
		case descriptor[0] == '(' && value == "":
			c.Method(flags, name, descriptor).Code(1, 8).Op(cf.OpAconstNull, cf.OpAthrow)
		case descriptor[0] == '(':
			classtest.Assemble(t, &c.Pool, c.Method(flags, name, descriptor).Code(8, 8), value)
		case value == "":
			c.Field(flags, name, descriptor)
		case descriptor == "I":
			c.Field(flags, name, descriptor, constantValue(c.Pool.Integer(int32(number(t, value)))))
		default:
			c.Field(flags, name, descriptor, constantValue(c.Pool.String(value)))
		}
	}
	return c
}

func constantValue(i cf.Index) writer.Attribute {
	return writer.Attribute{Name: "ConstantValue", Contents: writer.U2(i)}
}

func number(t testing.TB, word string) int {
	t.Helper()
	n, err := strconv.Atoi(word)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// modifiers returns the flags that a text starts with, and its other words.
func modifiers(text string) (flags cf.Flags, words []string) {
	known := map[string]cf.Flags{
		"public": cf.Public, "private": cf.Private, "protected": cf.Protected, "static": cf.Static, "final": cf.Final,
		"abstract": cf.Abstract, "native": cf.Native, "volatile": cf.Volatile, "synchronized": cf.Synchronized,
		"class": cf.Super, "interface": cf.Interface | cf.Abstract,
	}
	for words = strings.Fields(text); known[words[0]] != 0; words = words[1:] {
		flags |= known[words[0]]
	}
	return flags, words
}

func heading(t testing.TB, text string) *writer.Class {
	flags, words := modifiers(text)
	clauses, clause := map[string][]string{}, ""
	for _, word := range words[1:] {
		if slices.Contains([]string{"extends", "implements", "version", "host", "members", "permits"}, word) {
			clause = word
		} else {
			clauses[clause] = append(clauses[clause], word)
		}
	}
	c := writer.New(words[0], cf.ObjectClass, clauses["implements"]...)
	c.Flags = flags
	if c.Name == cf.ObjectClass {
		c.Super = ""
	}
	classes := func(clause string) (indexes []byte) {
		for _, name := range clauses[clause] {
			indexes = append(indexes, writer.U2(c.Pool.Class(name))...)
		}
		return indexes
	}
	if host := classes("host"); host != nil {
		c.Major = cf.Java11
		c.Attribute("NestHost", host)
	}
	if members := classes("members"); members != nil {
		c.Major = cf.Java11
		c.Attribute("NestMembers", append(writer.U2(len(members)/2), members...))
	}
	if permitted := classes("permits"); permitted != nil {
		c.Major = cf.Java17
		c.Attribute("PermittedSubclasses", append(writer.U2(len(permitted)/2), permitted...))
	}
	if super := clauses["extends"]; super != nil {
		c.Super = super[0]
	}
	if version := clauses["version"]; version != nil {
		c.Major = uint16(number(t, version[0]))
	}
	return c
}

// Files are class files by internal name. They are a [class.Source].
type Files map[string][]byte

// FilesOf returns the files of declarations, as [Declare] takes them.
func FilesOf(t testing.TB, declarations ...string) Files {
	t.Helper()
	files := Files{}
	for _, declaration := range declarations {
		c := Declare(t, declaration)
		files[c.Name] = classtest.Bytes(t, c)
	}
	return files
}

// Find implements [class.Source].
func (f Files) Find(name, _ string) (data []byte, source string, err error) {
	if f[name] == nil {
		return nil, "", fs.ErrNotExist
	}
	return f[name], "", nil
}
