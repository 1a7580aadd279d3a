package launch

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"gojava/internal/config"
)

// debuggerOption takes -agentlib:jdwp and its older spelling.
func (b *builder) debuggerOption(text string) error {
	settings, ok := strings.CutPrefix(text, "-agentlib:jdwp=")
	if !ok {
		settings, ok = strings.CutPrefix(text, "-Xrunjdwp:")
	}
	if !ok && text != "-agentlib:jdwp" && text != "-Xrunjdwp" {
		return errUnrecognized
	}
	if b.Debugger != nil {
		return optionError("ERROR: Cannot load this JVM TI agent twice, check your java command line for duplicate jdwp options.")
	}
	if !ok {
		settings = ""
	}
	var err error
	if b.Debugger, err = parseDebugger(settings); err != nil {
		return optionError("ERROR: JDWP %v: %s", err, text)
	}
	return nil
}

func parseDebugger(settings string) (*config.Debugger, error) {
	d := &config.Debugger{Suspend: true}
	switches := map[string]*bool{"server": &d.Server, "suspend": &d.Suspend, "quiet": &d.Quiet, "includevirtualthreads": &d.IncludeVirtualThreads}
	var transport, address string
	for _, setting := range strings.FieldsFunc(settings, func(r rune) bool { return r == ',' }) {
		name, value, _ := strings.Cut(setting, "=")
		var err error
		switch {
		case switches[name] != nil && (value == "y" || value == "n"):
			*switches[name] = value == "y"
		case name == "transport":
			transport = value
		case name == "address":
			address = value
		case name == "timeout":
			var millis uint64
			millis, err = strconv.ParseUint(value, 10, 32)
			d.Timeout = time.Duration(millis) * time.Millisecond
		case name == "allow":
			d.Allow, err = parseAllowed(value)
		case setting == "onuncaught=n":
		case name == "launch" || name == "onthrow" || name == "onuncaught" || name == "onjcmd":
			return nil, fmt.Errorf("option %s is not supported by gojava", name)
		default:
			err = errors.ErrUnsupported
		}
		if err != nil {
			return nil, fmt.Errorf("option syntax error in %q", setting)
		}
	}
	switch {
	case transport != "dt_socket":
		return nil, errors.New("needs transport=dt_socket")
	case address == "" && !d.Server:
		return nil, errors.New("Non-server transport dt_socket must have a connection address specified through the 'address=' option")
	}
	return d, parseDebugAddress(d, address)
}

// parseDebugAddress takes PORT, HOST:PORT or *:PORT. Without a host it is the loopback address.
func parseDebugAddress(d *config.Debugger, address string) error {
	colon := strings.LastIndexByte(address, ':')
	switch host := strings.Trim(address[:max(colon, 0)], "[]"); {
	case host == "*" && d.Server:
	case host == "" || host == "*" || host == "localhost":
		d.Host = "127.0.0.1"
	default:
		d.Host = host
	}
	if address == "" {
		return nil
	}
	port, err := strconv.ParseUint(address[colon+1:], 10, 16)
	if err != nil {
		return errors.New("invalid port number specified")
	}
	d.Port = int(port)
	return nil
}

// parseAllowed takes "*", or addresses and subnets with "+" between them.
func parseAllowed(text string) (allowed []netip.Prefix, err error) {
	if text == "*" {
		return nil, nil
	}
	for entry := range strings.SplitSeq(text, "+") {
		if address, err := netip.ParseAddr(entry); err == nil {
			entry += "/" + strconv.Itoa(address.BitLen())
		}
		subnet, err := netip.ParsePrefix(entry)
		if err != nil {
			return nil, err
		}
		allowed = append(allowed, subnet)
	}
	return allowed, nil
}
