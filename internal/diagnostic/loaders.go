package diagnostic

import (
	"fmt"
	"slices"

	"gojava/internal/class"
	"gojava/internal/heap"
	"gojava/internal/inspect/leak"
	"gojava/internal/object"
	"gojava/internal/trace"
)

func loaderCommands() []Command {
	const impact = "Medium: Depends on the number of classes."
	return []Command{
		{
			Name: "VM.classloaders", Description: "Print the tree of the class loaders.", Impact: impact, run: (*call).loaderTree,
			Parameters: []Parameter{
				switchOption("show-classes", "List the classes that each has defined"),
				switchOption("verbose", "Add each loader's address, and the name that traces give it"),
				{Name: "fold", Description: "Show like loaders that have no children as one", Type: Boolean, Default: "true", IsOption: true},
			},
		},
		{Name: "VM.classloader_stats", Description: "Count the classes of each class loader.", Impact: impact, run: (*call).loaderStats},
		{
			Name: "VM.class_hierarchy", Description: "Print the loaded classes as a tree of subclasses.", Impact: impact, run: (*call).hierarchy,
			Parameters: []Parameter{
				{Name: "classname", Description: "Print only this class and its superclasses", Type: Text},
				switchOption("-s", "Print that class's subclasses too"),
				switchOption("-i", "Print the interfaces that each class declares"),
			},
		},
		{
			Name: "VM.why", Description: "Say why a class is loaded, by which loader and from where, or why it is not.", Impact: impact, run: (*call).why,
			Parameters: []Parameter{{Name: "class", Description: "Its binary name, such as com.example.Shop$Till", Type: Text, Mandatory: true}},
		},
		{
			Name: "VM.loader_leaks", Description: "List the class loaders that have outlived their use, and what keeps them alive.",
			Impact: heapImpact, run: (*call).loaderLeaks,
		},
	}
}

// A loaderNode is a loader that has defined a class, or an ancestor of one.
type loaderNode struct {
	*class.Loader
	classes  []*class.Class
	children []*loaderNode
}

// loadersOf returns the bootstrap loader first, and parents before their children. The world is stopped.
func loadersOf(u *class.Universe) (all []*loaderNode) {
	nodes := map[*class.Loader]*loaderNode{}
	var nodeOf func(*class.Loader) *loaderNode
	nodeOf = func(l *class.Loader) *loaderNode {
		if nodes[l] == nil {
			nodes[l] = &loaderNode{Loader: l}
			if parent := l.Parent(); parent != nil {
				above := nodeOf(parent)
				above.children = append(above.children, nodes[l])
			}
			all = append(all, nodes[l])
		}
		return nodes[l]
	}
	nodeOf(u.Boot)
	for _, c := range u.Classes() {
		if c.IsDefined() {
			node := nodeOf(c.Loader)
			node.classes = append(node.classes, c)
		}
	}
	return all
}

// title returns the loader's name, if it has one, and its class.
func (n *loaderNode) title() string {
	if n.IsBoot() {
		return "<bootstrap>"
	}
	u := n.Universe
	title := u.ClassOf(n.Object).String()
	if fields := object.FieldsOf(u, n.Object, class.ClassLoaderClass); fields.Has("name") && fields.Ref("name") != heap.Null {
		title = `"` + object.GoString(u, fields.Ref("name")) + `", ` + title
	}
	return trace.Printable(title)
}

func addressOf(l *class.Loader) uint64 {
	if l == nil {
		return 0
	}
	return uint64(l.Object) << heap.RefShift
}

func (c *call) loaderTree() error {
	c.t.StopTheWorld(func() { c.branch(loadersOf(c.t.Classes)[0], "", 0, true) })
	return nil
}

// branch prints a loader that stands for so many others, and what is below it.
func (c *call) branch(n *loaderNode, indent string, others int, isLast bool) {
	c.WriteString(indent + "+-- " + n.title())
	if others > 0 {
		fmt.Fprintf(c, " (+ %d more)", others)
	}
	c.line("")
	if isLast {
		indent += "      "
	} else {
		indent += "|     "
	}
	if c.args.on("verbose") {
		c.line("%s  Loader: 0x%016x, traced as %s", indent, addressOf(n.Loader), trace.Printable(n.String()))
	}
	if c.args.on("show-classes") {
		for _, defined := range n.classes {
			c.line("%s  %s", indent, trace.Printable(defined.String()))
		}
		c.line("%s  (%d classes)", indent, len(n.classes))
	}
	folds := c.args.on("fold") && !c.args.on("verbose") && !c.args.on("show-classes")
	foldsAs := func(child *loaderNode) string {
		if folds && len(child.children) == 0 {
			return child.title()
		}
		return ""
	}
	alike := map[string]int{}
	shown := slices.DeleteFunc(n.children, func(child *loaderNode) bool {
		title := foldsAs(child)
		if title != "" {
			alike[title]++
		}
		return alike[title] > 1
	})
	for i, child := range shown {
		c.line("%s|", indent)
		c.branch(child, indent, alike[foldsAs(child)]-1, i == len(shown)-1)
	}
}

func (c *call) loaderStats() error {
	c.t.StopTheWorld(func() {
		c.line("%-18s  %-18s  %7s  %9s  %s", "ClassLoader", "Parent", "Classes", "Bytes", "Type")
		loaders := loadersOf(c.t.Classes)
		var allClasses, allBytes int64
		for _, n := range loaders {
			var bytes int64
			for _, defined := range n.classes {
				bytes += defined.Metaspace
			}
			kind := "<boot class loader>"
			if !n.IsBoot() {
				kind = trace.Printable(c.t.Classes.ClassOf(n.Object).String())
			}
			c.line("0x%016x  0x%016x  %7d  %9d  %s", addressOf(n.Loader), addressOf(n.Parent()), len(n.classes), bytes, kind)
			allClasses += int64(len(n.classes))
			allBytes += bytes
		}
		c.line("Total = %-30d  %7d  %9d", len(loaders), allClasses, allBytes)
	})
	return nil
}

func (c *call) loaderLeaks() (err error) {
	var report *leak.Report
	c.t.StopTheWorld(func() { report, err = leak.Find(c.VM.StoppedHeap(), leak.Options{Source: c.Explainer.Sources()}) })
	if err != nil {
		return asException(err)
	}
	var unstyled trace.Style
	report.Print(c, unstyled)
	return nil
}
