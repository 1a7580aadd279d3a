package loader

import (
	"fmt"
	"slices"
	"strings"

	"gojava/internal/classfile"
	"gojava/internal/throw"
	"gojava/internal/trace"
)

// A nest is what a class's claim to belong to one came to.
type nest struct {
	host    *Class
	trouble string // Why the class is its own host after all, if it is.
}

// IsNestmateOf reports whether two classes may use each other's private members.
func (c *Class) IsNestmateOf(t *Thread, other *Class) (bool, error) {
	mine, err := c.NestHost(t)
	if err != nil {
		return false, err
	}
	theirs, err := other.NestHost(t)
	return mine == theirs, err
}

// NestHost returns the host of the class's nest (JVMS §5.4.4). A claim that cannot be confirmed is
// an error on JDK 11. Later the class is its own host, and the only errors are those of the VM itself.
func (c *Class) NestHost(t *Thread) (*Class, error) {
	if c.File == nil || c.nest.Load() == nil && c.File.NestHost() == 0 {
		return c, nil
	}
	if c.nest.Load() == nil {
		n, err := c.confirmNest(t)
		if err != nil {
			return nil, err
		}
		c.nest.CompareAndSwap(nil, &n)
	}
	return c.nest.Load().host, nil
}

func (c *Class) confirmNest(t *Thread) (nest, error) {
	strict, name := c.release() < 15, classfile.ToUTF8(c.File.Pool.ClassName(c.File.NestHost()))
	host, err := c.ResolveClass(t, c.File.NestHost(), trace.NestHost)
	switch {
	case err == nil:
	case strict && t.Is(err, throw.NoClassDefFoundError):
		return nest{}, throw.Newf(throw.NoClassDefFoundError, "Unable to load nest-host class (%s) of %s", name, c).Because(err)
	case strict, t.Is(err, "java/lang/VirtualMachineError"):
		return nest{}, err
	default:
		return nest{c, fmt.Sprintf("Nest host resolution of %s with host %s failed: %v", c, name, outermost(err))}, nil
	}
	reason := "current type is not listed as a nest member"
	switch {
	case !host.SamePackage(c):
		reason = "types are in different packages"
	case host.IsArray() && !strict:
		reason = "host is not an instance class"
	case !host.IsArray() && host.lists(host.File.NestMembers(), c):
		return nest{host: host}, nil
	}
	if strict {
		return nest{}, incompatible("Type %s is not a nest member of %s: %s", c, host, reason)
	}
	return nest{c, fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
		c, c.Loader.nameAndID(), host, host.Loader.nameAndID(), reason)}, nil
}

// lists reports whether one of some constants of c has the name of a class.
func (c *Class) lists(constants []classfile.Index, listed *Class) bool {
	return !listed.Hidden && slices.ContainsFunc(constants, func(i classfile.Index) bool { return c.File.Pool.ClassName(i) == listed.Name })
}

// nestTroubles returns the end of a message on private access: why either class is not in the nest that it claims.
func nestTroubles(classes ...*Class) string {
	var troubles []string
	for _, c := range classes {
		if n := c.nest.Load(); n != nil && n.trouble != "" {
			troubles = append(troubles, n.trouble)
		}
	}
	if troubles == nil {
		return ""
	}
	return ", (" + strings.Join(troubles, ", ") + ")"
}
