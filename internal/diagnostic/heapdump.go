package diagnostic

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"gojava/internal/inspect"
	"gojava/internal/inspect/hprof"
	"gojava/internal/java"
)

const gzipLevelFlag = "HeapDumpGzipLevel"

// A HeapDump is the order for one.
type HeapDump struct {
	Path      string
	Objects   Selection
	GzipLevel int // Zero for none.
}

// DumpHeap writes a new file that only its owner can read, and returns its size. A failure leaves no file.
func (c *Commands) DumpHeap(t *java.Env, order HeapDump) (size int64, err error) {
	err = writeNewFile(order.Path, func(file *os.File) error {
		err := c.newCall(Caller{Env: t}).inspectObjects(order.Objects, func(h *inspect.Heap, objects hprof.Objects) error {
			if order.GzipLevel == 0 {
				return hprof.Write(file, h, objects)
			}
			compressor, err := gzip.NewWriterLevel(file, order.GzipLevel)
			if err != nil {
				return err
			}
			return errors.Join(hprof.Write(compressor, h, objects), compressor.Close())
		})
		if err == nil {
			size, err = file.Seek(0, io.SeekCurrent)
		}
		return err
	})
	return size, err
}

// writeNewFile follows no link and replaces nothing, as a dump holds every secret of the program and
// may be the only evidence of a fault.
func writeNewFile(path string, write func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// Reason returns why a dump failed, without the file's name, and capitalised as the C library has it.
func Reason(err error) string {
	var failure *fs.PathError
	if errors.As(err, &failure) {
		err = failure.Err
	}
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

// announceDump writes a dump, and tells w of its start and its outcome.
func (c *Commands) announceDump(t *java.Env, w io.Writer, order HeapDump) {
	started := time.Now()
	fmt.Fprintf(w, "Dumping heap to %s ...\n", order.Path)
	if size, err := c.DumpHeap(t, order); err != nil {
		fmt.Fprintf(w, "Unable to create %s: %s\n", order.Path, Reason(err))
	} else {
		fmt.Fprintf(w, "Heap dump file created [%d bytes in %.3f secs]\n", size, time.Since(started).Seconds())
	}
}

func (c *call) heapDump() error {
	order := HeapDump{Path: WithPID(c.args["filename"]), Objects: c.selection(), GzipLevel: c.args.number("-gz")}
	if _, given := c.args["-gz"]; given && (order.GzipLevel < gzip.BestSpeed || order.GzipLevel > gzip.BestCompression) {
		c.line("Compression level out of range (1-9): %d", order.GzipLevel)
		return nil
	}
	if c.Config.JDK.Release.AnnouncesHeapDumps() {
		c.announceDump(c.t, c, order)
	} else if _, err := c.DumpHeap(c.t, order); err != nil {
		c.line("%s", Reason(err))
	} else {
		c.line("Heap dump file created")
	}
	return nil
}

// DumpOnOutOfMemory writes the dump that -XX:+HeapDumpOnOutOfMemoryError asks for, if it is on. The world is stopped.
func (c *Commands) DumpOnOutOfMemory(t *java.Env, problem string) {
	values := arguments{}
	for _, s := range c.VM.Flags() {
		values[s.Name] = s.Value
	}
	if !values.on("HeapDumpOnOutOfMemoryError") {
		return
	}
	order := HeapDump{Path: WithPID(values["HeapDumpPath"]), Objects: Live, GzipLevel: values.number(gzipLevelFlag)}
	name := WithPID("java_pid%p.hprof")
	if order.GzipLevel != 0 {
		name += ".gz"
	}
	if order.Path == "" {
		order.Path = name
	} else if info, err := os.Stat(order.Path); err == nil && info.IsDir() {
		order.Path = strings.TrimSuffix(order.Path, "/") + "/" + name
	}
	fmt.Fprintln(c.Output, problem)
	c.announceDump(t, c.Output, order)
}

// WithPID replaces %p by the process's ID, and %% by a percent sign.
func WithPID(text string) string {
	return strings.NewReplacer("%%", "%", "%p", strconv.Itoa(os.Getpid())).Replace(text)
}
