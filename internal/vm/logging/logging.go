// Package logging writes the VM's logs to the outputs of -Xlog, -Xloggc and -verbose.
//
// Nothing is buffered, so a log is in order with the program's own output and whole after a crash.
package logging

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"gojava/internal/config"
)

// TimeLayout is HotSpot's form of ISO 8601.
const TimeLayout = "2006-01-02T15:04:05.000-0700"

// Logs are the open logs of one VM.
type Logs struct {
	started time.Time
	stderr  io.Writer

	mu      sync.Mutex
	outputs []*output // The first is standard output.
}

type output struct {
	config.Log
	w      io.Writer
	failed bool // Whether a failure to write has been reported.
}

// Open creates the files that a configuration names, and writes its warnings.
func Open(c *config.Config, started time.Time, stdout, stderr io.Writer) (*Logs, error) {
	console := &output{Log: *c.Log(config.Stdout), w: stdout}
	l := &Logs{started: started, stderr: stderr, outputs: []*output{console}}
	for _, warning := range c.LogWarnings {
		l.write(console, "warning", warning.Tags, warning.Text)
	}
	for _, log := range c.Logs {
		if log.Output == config.Stderr {
			l.outputs = append(l.outputs, &output{Log: log, w: stderr})
		}
		pattern, isFile := strings.CutPrefix(string(log.Output), string(config.FilePrefix))
		if !isFile {
			continue
		}
		name := fileName(pattern, started, c.JDK.Modular())
		file, err := openFile(name, log.FileCount, int64(log.FileSize))
		switch {
		case err == nil:
			l.outputs = append(l.outputs, &output{Log: log, w: file})
		case c.JDK.Modular():
			return nil, fmt.Errorf("could not open the log file: %w", err)
		default: // JDK 8 goes on.
			_, _ = fmt.Fprintf(stderr, "gojava: warning: logging to standard output instead: %v\n", err)
			console.Topics |= log.Topics
		}
	}
	return l, nil
}

// Wants reports whether any output takes any of the topics.
func (l *Logs) Wants(topics config.Topics) bool {
	for _, o := range l.outputs {
		if o.Topics&topics != 0 {
			return true
		}
	}
	return false
}

// Console returns the topics on standard output. They may be changed while the world is stopped.
func (l *Logs) Console() *config.Topics { return &l.outputs[0].Topics }

// Printf writes a line to each output that takes the topic.
func (l *Logs) Printf(topic config.Topics, format string, args ...any) {
	if !l.Wants(topic) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	tags := strings.Join(topic.Tags(), ",")
	text := fmt.Sprintf(format, args...)
	for _, o := range l.outputs {
		if o.Topics&topic != 0 {
			l.write(o, "info", tags, text)
		}
	}
}

func (l *Logs) write(o *output, level, tags, text string) {
	var line strings.Builder
	now := time.Now()
	for d := config.Time; d <= config.Tags; d <<= 1 {
		if o.Decorators&d != 0 {
			line.WriteString("[" + l.decoration(d, now, level, tags) + "]")
		}
	}
	if o.Decorators != 0 {
		line.WriteByte(' ')
	}
	line.WriteString(text + "\n")
	// A closed pipe on a standard stream is the reader's choice, and not worth a word.
	if _, err := io.WriteString(o.w, line.String()); err != nil && !o.failed && o.Output != config.Stdout {
		o.failed = true
		_, _ = fmt.Fprintf(l.stderr, "gojava: warning: could not write the log: %v\n", err)
	}
}

func (l *Logs) decoration(d config.Decorators, now time.Time, level, tags string) string {
	uptime := now.Sub(l.started)
	switch d {
	case config.Time:
		return now.Format(TimeLayout)
	case config.UTCTime:
		return now.UTC().Format(TimeLayout)
	case config.Uptime:
		return fmt.Sprintf("%.3fs", uptime.Seconds())
	case config.TimeMillis:
		return fmt.Sprintf("%dms", now.UnixMilli())
	case config.UptimeMillis:
		return fmt.Sprintf("%dms", uptime.Milliseconds())
	case config.TimeNanos:
		return fmt.Sprintf("%dns", monotonicNanos())
	case config.UptimeNanos:
		return fmt.Sprintf("%dns", uptime.Nanoseconds())
	case config.HostName:
		return hostName()
	case config.PID:
		return fmt.Sprint(os.Getpid())
	case config.TID:
		return fmt.Sprint(threadID())
	case config.Level:
		return level
	}
	return tags
}

func hostName() string {
	name, err := os.Hostname()
	if err != nil {
		return "unknown-host"
	}
	return name
}
