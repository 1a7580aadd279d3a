package config

// A Log is one output of -Xlog, -Xloggc or -verbose, with what is written to it.
type Log struct {
	Output     Output
	Topics     Topics
	Decorators Decorators

	// A file that reaches FileSize is set aside as one of FileCount older ones. Zero for either means never.
	FileCount int
	FileSize  Bytes
}

// An Output is a standard stream or a file, spelled as in -Xlog: "stdout", "stderr" or "file=name".
type Output string

// The outputs.
const (
	Stdout     Output = "stdout"
	Stderr     Output = "stderr"
	FilePrefix Output = "file="
)

// Topics is a set of the things that gojava logs.
type Topics uint8

// The topics.
const (
	LogGC Topics = 1 << iota
	LogClassLoad
	LogClassUnload
	LogStartupTime

	LogClasses = LogClassLoad | LogClassUnload // -verbose:class
	AllTopics  = LogGC | LogClasses | LogStartupTime
)

// Tags returns the tag set by which -Xlog knows a single topic.
func (t Topics) Tags() []string {
	switch t {
	case LogGC:
		return []string{"gc"}
	case LogClassLoad:
		return []string{"class", "load"}
	case LogClassUnload:
		return []string{"class", "unload"}
	}
	return []string{"startuptime"}
}

// Turn adds topics to the set, or takes them out.
func (t *Topics) Turn(topics Topics, on bool) {
	*t &^= topics
	if on {
		*t |= topics
	}
}

// Decorators is a set of the fields that begin a line of a log.
type Decorators uint16

// The decorators, in the order in which a line has them.
const (
	Time Decorators = 1 << iota
	UTCTime
	Uptime
	TimeMillis
	UptimeMillis
	TimeNanos
	UptimeNanos
	HostName
	PID
	TID
	Level
	Tags

	DefaultDecorators = Uptime | Level | Tags
)

// Log returns the log that goes to an output, and adds an empty one if there is none. The pointer
// is good until the next call.
func (c *Config) Log(output Output) *Log {
	for i := range c.Logs {
		if c.Logs[i].Output == output {
			return &c.Logs[i]
		}
	}
	log := Log{Output: output}
	if c.JDK.Modular() { // JDK 8's lines are bare, and its files grow for ever.
		log.Decorators = DefaultDecorators
		log.FileCount = 5
		log.FileSize = 20 << 20
	}
	c.Logs = append(c.Logs, log)
	return &c.Logs[len(c.Logs)-1]
}

// A LogWarning is one of the warnings about options that java puts in its log on standard output.
type LogWarning struct{ Tags, Text string }
