package tracker

import (
	"bytes"
	"slices"

	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/loader/fault"
	"gojava/internal/trace"
)

// This file decides whether agents are to blame for a fault, by holding what they made against the
// class file that the loader found. Most classes that an agent touches fail for other reasons.

// blameAgents returns the class whose transformation caused a fault, or nil. The frame is the one that met it, or zero.
func blameAgents(f *fault.Fault, at class.Frame) *trace.Transformed {
	if f.Problem == trace.NotRedefined || len(f.About.Agents) > 0 && brokeSubject(f) {
		return &trace.Transformed{Party: party(f.About), Agents: f.About.Agents}
	}
	user := f.User
	if user == nil && at.Method != nil {
		user = at.Method.Class
	}
	if user != nil && len(user.Subject().Agents) > 0 && addedReference(f, user) {
		return &trace.Transformed{Party: party(user.Subject()), Agents: user.Current.Agents}
	}
	return nil
}

// brokeSubject reports whether the class that a fault is about was sound, in that respect, as its loader found it.
func brokeSubject(f *fault.Fault) bool {
	u := f.About.Loader.Universe
	found, err := classfile.Parse(f.About.Found, classfile.Options{Release: u.Release, Preview: u.Preview})
	if err != nil || found.Name != f.About.Name {
		return false
	}
	switch f.Problem {
	case trace.Malformed, trace.TooNew, trace.WrongName:
		return true
	case trace.NotFound, trace.Duplicate, trace.SameName, trace.Constraint, trace.InitFailedEarlier:
		return false
	}
	if f.About.Class == nil {
		return false
	}
	was, is := partOf(found, f), partOf(f.About.Class.File, f)
	if f.Problem == trace.Unverifiable {
		return f.Descriptor == "" || was.version != is.version || !bytes.Equal(was.code, is.code)
	}
	return was.exists != is.exists || was.flags != is.flags
}

// A part is a class or one of its members.
type part struct {
	exists  bool
	flags   classfile.Flags
	version uint16
	code    []byte
}

func partOf(file *classfile.File, f *fault.Fault) part {
	if f.Descriptor == "" {
		return part{exists: true, flags: file.Flags}
	}
	for _, m := range file.Methods {
		if m.Name == f.Name && m.Descriptor == f.Descriptor {
			code, _ := m.Attributes.Find("Code")
			return part{true, m.Flags, file.Major, code}
		}
	}
	for _, field := range file.Fields {
		if field.Name == f.Name && field.Descriptor == f.Descriptor {
			return part{exists: true, flags: field.Flags}
		}
	}
	return part{}
}

// addedReference reports whether a class names what the fault is about only since agents changed it.
func addedReference(f *fault.Fault, user *class.Class) bool {
	found, err := classfile.Parse(user.Found, classfile.Options{Release: user.Release(), Trusted: true})
	return err == nil && names(user.File, f) && !names(found, f)
}

// names reports whether a file has a symbolic reference to a fault's member or, without one, its class.
func names(file *classfile.File, f *fault.Fault) bool {
	pool := &file.Pool
	for n := range pool.Len() {
		i := classfile.Index(n)
		if f.Descriptor == "" && class.ElementName(pool.ClassName(i)) == f.About.Name {
			return true
		}
		isMember := slices.Contains([]classfile.Tag{classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref}, pool.Tag(i))
		if isMember && pool.Member(i).Name == f.Name && pool.Member(i).Descriptor == f.Descriptor {
			return true
		}
	}
	return false
}
