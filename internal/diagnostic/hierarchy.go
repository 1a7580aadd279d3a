package diagnostic

import (
	"fmt"
	"strings"

	"gojava/internal/class"
	"gojava/internal/trace"
)

func (c *call) hierarchy() error {
	c.t.StopTheWorld(func() {
		wanted := c.args["classname"]
		subclasses := map[*class.Class][]*class.Class{}
		leadsToWanted := map[*class.Class]bool{}
		for _, loaded := range c.t.Classes.Classes() {
			if !loaded.IsDefined() {
				continue
			}
			subclasses[loaded.Super] = append(subclasses[loaded.Super], loaded)
			if wanted == "" || loaded.String() == wanted {
				for above := loaded; above != nil; above = above.Super {
					leadsToWanted[above] = true
				}
			}
		}
		var visit func(super *class.Class, depth int, all bool)
		visit = func(super *class.Class, depth int, all bool) {
			for _, sub := range subclasses[super] {
				if all || leadsToWanted[sub] {
					c.hierarchyLines(sub, depth)
					visit(sub, depth+1, all || c.args.on("-s") && sub.String() == wanted)
				}
			}
		}
		visit(nil, 0, false)
	})
	return nil
}

func (c *call) hierarchyLines(of *class.Class, depth int) {
	var branch, suffix string
	if depth > 0 {
		branch = strings.Repeat("|  ", depth-1) + "|--"
	}
	if of.IsInterface() {
		suffix = " (intf)"
	}
	c.line("%s%s%s", branch, withLoader(of), suffix)
	if c.args.on("-i") {
		for _, declared := range of.Interfaces {
			c.line("%simplements %s (declared intf)", strings.Repeat("|  ", depth), withLoader(declared))
		}
	}
}

// withLoader returns a class's name and the address of its loader.
func withLoader(c *class.Class) string {
	if c.Loader.IsBoot() {
		return trace.Printable(c.String()) + "/null"
	}
	return fmt.Sprintf("%s/0x%016x", trace.Printable(c.String()), addressOf(c.Loader))
}
