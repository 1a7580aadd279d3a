package launch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gojava/internal/config"
)

// logTags are those that -Xlog:help lists on any of the tested releases.
const logTags = `add age alloc annotation aot arguments array attach barrier biasedlocking blocks bot breakpoint bytecode
	cause cds census class classhisto cleanup codecache compaction compilation condy constantpool
	constraints container continuations coops cpu cset data datacreation dcmd decoder defaultmethods
	deoptimization dependencies director dump dynamic ergo event exceptions exit fastlock finalizer
	fingerprint free freelist gc handshake hashtables heap heapdump humongous ihop iklass indy init
	inlinecache inlining install interpreter itables jfr jit jmethod jni jvmci jvmti lambda library link
	liveness load loader logging malloc map mark marking membername memops metadata metaspace
	methodcomparator methodhandles methodtrace mirror mmu module monitorinflation monitormismatch
	monitortable native nestmates nmethod nmt normalize numa objecttagging obsolete oldobject oom oopmap
	oops oopstorage os owner page pagesize parser patch path perf periodic phases plab placeholders preempt
	preorder preview promotion protectiondomain ptrqueue purge record redefine ref refine region reloc
	remset resolve safepoint sampling scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk
	start startup startuptime state stats streaming stringdedup stringtable stubs subclass survivor suspend
	sweep symboltable system table task thread throttle time timer tlab tracking training trimnative unload
	unmap unshareable update valuebasedclasses verification verify vmmutex vmoperation vmthread vtables
	vtablestubs workgang`

// logDecorators has the long and the short name of each decorator, in the order of config.Decorators.
const logDecorators = `time t utctime utc uptime u timemillis tm uptimemillis um timenanos tn uptimenanos un
	hostname hn pid p tid ti level l tags tg`

const logHelp = `-Xlog Usage: -Xlog[:[selections][:[output][:[decorators][:output-options]]]]
  selections      tag1[+tag2...][*][=level][,...]. gojava logs gc, class+load, class+unload and startuptime
  level           off, trace, debug, info, warning or error. All that gojava logs is at level info
  output          stdout, stderr or file=name, where %p, %t and %hn stand for the pid, the time and the host
  decorators      none, or any of time, utctime, uptime, timemillis, uptimemillis, timenanos, uptimenanos,
                  hostname, pid, tid, level and tags
  output-options  filecount=5,filesize=20M: how many older files to keep, and when to start a new one
`

// logOption takes -Xlog, -Xloggc and -verbose.
func (b *builder) logOption(text string) error {
	path, isGCFile := strings.CutPrefix(text, "-Xloggc:")
	rest, isLog := strings.CutPrefix(text, "-Xlog:")
	switch {
	case text == "-verbose" || text == "-verbose:class":
		b.Log(config.Stdout).Topics |= config.LogClasses
	case text == "-verbose:gc" && b.JDK.Modular():
		b.Log(config.Stdout).Topics |= config.LogGC
	case text == "-verbose:gc":
		b.Flags["PrintGC"] = "true"
	case isGCFile:
		b.gcFile = path
		b.warnInLog("-Xloggc is deprecated. Will use -Xlog:gc:" + path + " instead.")
		if !b.JDK.Modular() {
			b.Flags["PrintGC"], b.Flags["PrintGCTimeStamps"] = "true", "true"
		}
	case text == "-Xlog":
		b.Log(config.Stdout).Topics = config.AllTopics
	case !isLog:
		return errUnrecognized
	case rest == "help":
		b.Inquiry.Help = logHelp
	case rest == "disable":
		b.Logs = nil
		b.LogWarnings = nil
		b.noLogWarnings = true
	case listed("async async: async:drop async:stall", rest): // It changes when lines are written, not which.
	default:
		if err := b.configureLog(text, splitUnquoted(rest)); err != nil {
			refusal := optionError("Invalid -Xlog option '%s', see error log for details.", text)
			refusal.Stdout = "[0.000s][error][logging] " + err.Error() + "\n"
			return refusal
		}
	}
	return nil
}

// A logError is what java's log says of a faulty -Xlog option.
type logError string

func (e logError) Error() string { return string(e) }

// splitUnquoted returns the selections, the output, the decorators and the output's options.
func splitUnquoted(text string) (parts [4]string) {
	quoted := false
	start := 0
	n := 0
	for i, c := range []byte(text + ":") {
		switch {
		case c == '"':
			quoted = !quoted
		case c == ':' && (!quoted || i == len(text)) && n < len(parts):
			parts[n] = text[start:i]
			start = i + 1
			n++
		}
	}
	return parts
}

func (b *builder) configureLog(text string, parts [4]string) error {
	selections, outputName, decorators, options := parts[0], parts[1], parts[2], parts[3]
	output, err := b.logOutput(outputName)
	if err != nil {
		return err
	}
	log := b.Log(output)
	for selection := range strings.SplitSeq(cmp.Or(selections, "all"), ",") {
		topics, on, err := parseSelection(selection)
		if err != nil {
			return err
		}
		if on && topics == 0 {
			b.warn("%s in %s has no effect: gojava logs gc, class+load, class+unload and startuptime", selection, text)
		}
		log.Topics.Turn(topics, on)
	}
	if decorators != "" {
		if log.Decorators, err = parseDecorators(decorators); err != nil {
			return err
		}
	} else if b.JDK.Modular() || log.Topics&config.LogStartupTime != 0 {
		log.Decorators = config.DefaultDecorators
	}
	if options == "" {
		return nil
	}
	for setting := range strings.SplitSeq(options, ",") {
		if err := setLogOption(log, setting); err != nil {
			return err
		}
	}
	return nil
}

// logOutput returns the output that a name stands for. The outputs are also numbered, as "#0" for
// standard output, "#1" for standard error, and then the files in the order of their first use.
func (b *builder) logOutput(name string) (config.Output, error) {
	outputs := []config.Output{config.Stdout, config.Stderr}
	if name == "" || slices.Contains(outputs, config.Output(name)) {
		return cmp.Or(config.Output(name), config.Stdout), nil
	}
	if number, ok := strings.CutPrefix(name, "#"); ok {
		for _, log := range b.Logs {
			if !slices.Contains(outputs, log.Output) {
				outputs = append(outputs, log.Output)
			}
		}
		if i, err := strconv.ParseUint(number, 10, 16); err == nil && int(i) < len(outputs) {
			return outputs[i], nil
		}
		return "", logError("Invalid output index '" + name + "'")
	}
	path, named := strings.CutPrefix(name, string(config.FilePrefix))
	if beforeQuote, _, _ := strings.Cut(name, `"`); !named && strings.Contains(beforeQuote, "=") {
		return "", logError("Unsupported log output type: " + name)
	}
	if strings.Count(path, `"`)%2 != 0 {
		return "", logError("Missing terminating quote in -Xlog option '" + name + "'")
	}
	return config.FilePrefix + config.Output(strings.Trim(path, `"`)), nil
}

// parseSelection returns the topics that a selection such as "gc*=debug" matches, and whether its
// level lets their lines through. A selection matches exactly its tags or, with a star, any more.
func parseSelection(selection string) (topics config.Topics, on bool, err error) {
	expression, level, hasLevel := strings.Cut(strings.ToLower(selection), "=")
	if hasLevel && !listed("off trace debug info warning error", level) {
		return 0, false, logError("Invalid level '" + level + "' in log selection.")
	}
	on = !listed("off warning error", level)
	if expression == "all" {
		return config.AllTopics, on, nil
	}
	expression, wild := strings.CutSuffix(expression, "*")
	tags := strings.Split(expression, "+")
	for _, tag := range tags {
		if !listed(logTags, tag) {
			return 0, false, logError("Invalid tag '" + tag + "' in log selection.")
		}
	}
	for topic := config.Topics(1); topic&config.AllTopics != 0; topic <<= 1 {
		has := topic.Tags()
		lacksOne := slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(has, tag) })
		if !lacksOne && (wild || len(tags) == len(has)) {
			topics |= topic
		}
	}
	return topics, on, nil
}

func parseDecorators(list string) (decorators config.Decorators, err error) {
	if strings.EqualFold(list, "none") {
		return 0, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(strings.Fields(logDecorators), strings.ToLower(name))
		if i < 0 {
			return 0, logError("Invalid decorator '" + name + "'.")
		}
		decorators |= 1 << (i / 2)
	}
	return decorators, nil
}

func setLogOption(log *config.Log, setting string) error {
	const maxFileCount = 1000
	name, value, _ := strings.Cut(setting, "=")
	size, isNumber := ParseSize(value)
	switch {
	case name == "filecount" && isNumber && size <= maxFileCount:
		log.FileCount = int(size)
	case name == "filecount":
		return logError(fmt.Sprintf("Invalid option: filecount must be in range [0, %d]", maxFileCount))
	case name == "filesize" && isNumber:
		log.FileSize = size
	case name == "filesize":
		return logError("Invalid option: filesize must be a size, such as 20M")
	case name != "foldmultilines" || !listed("true false", value): // No entry has several lines.
		return logError(fmt.Sprintf("Invalid option '%s' for log output (%s).", name, log.Output))
	}
	return nil
}

// addGCLog gives JDK 8's options for the collector's log their meaning. Later releases keep some
// of them as another way to say -Xlog.
func (b *builder) addGCLog() {
	switch {
	case b.Flags.On("PrintGCDetails"):
		b.warnInLog("-XX:+PrintGCDetails is deprecated. Will use -Xlog:gc* instead.")
	case b.Flags.On("PrintGC") && b.gcFile == "":
		b.warnInLog("-XX:+PrintGC is deprecated. Will use -Xlog:gc instead.")
	case b.gcFile == "":
		return
	}
	output := config.Stdout
	if b.gcFile != "" {
		output = config.FilePrefix + config.Output(b.gcFile)
	}
	log := b.Log(output)
	log.Topics |= config.LogGC
	if !b.JDK.Modular() {
		b.GCDateStamps, b.GCTimeStamps = b.Flags.On("PrintGCDateStamps"), b.Flags.On("PrintGCTimeStamps")
	} else if b.Flags.On("PrintGCDateStamps") {
		log.Decorators |= config.Time
	}
}

func (b *builder) warnInLog(text string) {
	if b.JDK.Modular() && !b.noLogWarnings {
		b.LogWarnings = append(b.LogWarnings, config.LogWarning{Tags: "gc", Text: text})
	}
}
