// Package lang has the natives of java.lang that are the VM itself: objects, threads, class
// loaders, modules and references, and those of the JDK's internal classes that go with them.
package lang

import (
	"slices"

	"gojava/internal/heap"
	"gojava/internal/java"
	"gojava/internal/natives/native"
)

// lang holds the state of this area's natives.
type lang struct {
	*native.Host
	signals   signals
	threadIDs int64 // The address of the counter behind Thread.threadId.
}

// Tables returns the natives of this area.
func Tables(host *native.Host) []native.Table {
	l := &lang{Host: host}
	return slices.Concat(objectTables(), l.systemTables(), l.threadTables(), throwableTables(), l.loaderTables(),
		l.libraryTables(), moduleTables(), l.referenceTables(), securityTables(), l.signalTables(), l.vmTables())
}

func never() java.Native { return native.Constant(heap.Bool(false)) }

func null() java.Native { return native.Constant(heap.Null.Value()) }
