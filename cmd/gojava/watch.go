package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"gojava/internal/explain/watch"
	"gojava/internal/output"
	"gojava/internal/trace"
)

const (
	traceSetting       = "trace"
	traceJDKSetting    = "trace-jdk"
	traceFilterSetting = "trace-filter"
	traceFileSetting   = "trace-file"
	traceFormatSetting = "trace-format"
	whySetting         = "why"
	explainSetting     = "explain"
	leaksSetting       = "leaks"
	reportSetting      = "report"
)

// addWatchFlags declares the flags that follow a running program.
func addWatchFlags(flags *pflag.FlagSet) {
	flags.String(traceSetting, "", "show class loading as a tree; the `kinds` are load, link,\ninit, miss, fail, unload, redefine, library, delegate\nand resource, by default all but the last two")
	flags.Bool(traceJDKSetting, false, "trace the JDK's own classes too")
	flags.String(traceFilterSetting, "", "trace only the classes that match `patterns`, such as 'com.acme.*'")
	flags.String(traceFileSetting, "", "write the trace to `file` instead of standard error")
	flags.String(traceFormatSetting, "text", "the trace's `format`: text, or json with one object a line")
	flags.StringSlice(whySetting, nil, "at exit, tell how and why `class` was loaded, or a resource looked up")
	flags.String(explainSetting, "auto", "`when` to explain class-loading errors: uncaught, logged, all,\nnever, or auto, which is logged on a terminal")
	flags.Bool(leaksSetting, false, "at exit, list the class loaders that leak, and what keeps them alive")
	flags.String(reportSetting, "", "at exit, write an HTML report on class loading to `file`")
	flags.Lookup(traceSetting).NoOptDefVal = "on"
	flags.Lookup(explainSetting).NoOptDefVal = "logged"
}

// watchOptions reads the settings of [addWatchFlags], and claims the files that they name.
func (s settings) watchOptions(flags *pflag.FlagSet, outputs *output.Set, stderr io.Writer) (o watch.Options, err error) {
	for _, setting := range [...]struct {
		name  string
		parse func(string) error
	}{
		{traceSetting, func(v string) (err error) { o.Trace, err = traceKinds(v, flags); return err }},
		{traceFilterSetting, func(v string) (err error) { o.Patterns, err = trace.ParsePatterns(v); return err }},
		{traceJDKSetting, func(v string) (err error) { o.TraceJDK, err = parseSwitch(v); return err }},
		{leaksSetting, func(v string) (err error) { o.Leaks, err = parseSwitch(v); return err }},
		{traceFormatSetting, func(v string) (err error) { o.TraceJSON, err = isJSON(v); return err }},
		{explainSetting, func(v string) (err error) { o.Explain, err = explaining(v, stderr); return err }},
	} {
		if err := setting.parse(s.list(setting.name, ",")); err != nil {
			return o, fmt.Errorf("--%s: %w", setting.name, err)
		}
	}
	for name := range strings.SplitSeq(s.list(whySetting, ","), ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			o.Why = append(o.Why, name)
		}
	}
	if o.Trace != 0 {
		if o.TraceFile, err = s.claim(outputs, traceFileSetting); err != nil {
			return o, err
		}
	}
	o.Report, err = s.claim(outputs, reportSetting)
	return o, err
}

// traceKinds reads the trace setting. The other trace flags turn it on too, but their variables and
// the config file only say how to trace when asked to.
func traceKinds(value string, flags *pflag.FlagSet) (trace.Kinds, error) {
	implied := flags.Changed(traceJDKSetting) || flags.Changed(traceFilterSetting) || flags.Changed(traceFileSetting) || flags.Changed(traceFormatSetting)
	switch on, err := parseSwitch(value); {
	case value != "" && err != nil:
		return trace.ParseKinds(value)
	case on, implied && !flags.Changed(traceSetting):
		return trace.ParseKinds(trace.DefaultKinds)
	}
	return 0, nil
}

func parseSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "on":
		return true, nil
	case "off":
		return false, nil
	}
	on, err := strconv.ParseBool(value)
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", value)
	}
	return on, nil
}

func isJSON(format string) (bool, error) {
	format = strings.ToLower(format)
	if format != "text" && format != "json" {
		return false, fmt.Errorf("%q is neither text nor json", format)
	}
	return format == "json", nil
}

func explaining(when string, stderr io.Writer) (watch.Explaining, error) {
	on, err := parseSwitch(when)
	when = strings.ToLower(when)
	switch {
	case when == "all":
		return watch.All, nil
	case on, when == "logged", when == "auto" && trace.IsTerminal(stderr):
		return watch.Logged, nil
	case when == "uncaught":
		return watch.Uncaught, nil
	case err == nil, when == "never", when == "auto":
		return watch.Never, nil
	}
	return 0, fmt.Errorf("%q is none of uncaught, logged, all, never and auto", when)
}
