// Package auth has the native with which JAAS learns who the user is.
package auth

import (
	"os"
	"slices"

	"gojava/internal/config"
	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
	"gojava/internal/sys"
	"gojava/internal/throw"
)

const unixSystemClass = "com/sun/security/auth/module/UnixSystem"

type auth struct{ *native.Host }

// Tables returns the natives of this area.
func Tables(host *native.Host) []native.Table {
	return []native.Table{
		{Class: unixSystemClass, Methods: []native.Method{{Method: "getUnixInfo()V", Func: auth{host}.describeUser}}},
	}
}

func (p auth) describeUser(t *java.Env, a java.Args) (heap.Value, error) {
	this := a[0].Ref()
	ids, err := os.Getgroups()
	if err != nil {
		return heap.Void, throw.New(throw.InternalError, sys.Strerror(err))
	}
	groups, err := t.NewArray("[J", len(ids))
	if err != nil {
		return heap.Void, err
	}
	for i, id := range ids {
		heap.Elements[int64](t.Heap, groups)[i] = int64(id)
	}
	fields := t.Fields(this, unixSystemClass)
	fields.SetRef("groups", groups)
	fields.SetLong("uid", int64(os.Getuid()))
	fields.SetLong("gid", int64(os.Getgid()))
	if i := slices.IndexFunc(p.Platform, func(p config.Property) bool { return p.Name == "user.name" && p.Value != "?" }); i >= 0 {
		var name heap.Ref
		name, err = p.PathString(t, p.Platform[i].Value)
		fields.SetRef("username", name)
	}
	return heap.Void, err
}
