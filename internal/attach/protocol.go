// Package attach is how the JDK's tools find a running VM and talk to it.
//
// jps finds the VM by a file of performance counters, /tmp/hsperfdata_<user>/<pid>. To attach, a tool
// connects to the socket /tmp/.java_pid<pid>. If that is not there yet, the tool creates the file
// .attach_pid<pid> and sends SIGQUIT, which the VM then takes as a request to listen.
//
// A connection carries one request and its reply. The request is five strings, each ended by a zero byte:
// the protocol's version, an operation and three arguments. The reply is a status line, then text.
//
//	1␀jcmd␀VM.uptime␀␀␀   →   0⏎12.345 s⏎
//
// Tools that know a later version ask for the operation getversion, and keep to this one when it fails.
package attach

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	version      = "1"
	requestLimit = 64 << 10
)

// The statuses of a reply.
const (
	succeeded  = 0
	failed     = -1
	badVersion = 101
)

// A Request is an operation, such as threaddump or jcmd. Arguments that were not given are empty.
type Request struct {
	Operation string
	Args      [3]string
}

// A Handler carries out a request. The tool shows the text, or else the error's.
type Handler func(Request) (string, error)

var errVersion = errors.New("unknown version of the attach protocol")

// answer reads one request from a connection, and writes the reply.
func answer(connection io.ReadWriter, handle Handler) error {
	var text string
	request, err := readRequest(connection)
	if err == nil {
		text, err = handle(request)
	}
	status := succeeded
	switch {
	case errors.Is(err, errVersion):
		status = badVersion
	case err != nil:
		status, text = failed, err.Error()+"\n"
	}
	_, err = fmt.Fprintf(connection, "%d\n%s", status, text)
	return err
}

func readRequest(connection io.Reader) (Request, error) {
	in := bufio.NewReader(io.LimitReader(connection, requestLimit))
	var r Request
	var given string
	for _, part := range []*string{&given, &r.Operation, &r.Args[0], &r.Args[1], &r.Args[2]} {
		text, err := in.ReadString(0)
		if err != nil {
			return Request{}, fmt.Errorf("the request is incomplete, or longer than %d bytes: %w", requestLimit, err)
		}
		*part = strings.TrimSuffix(text, "\x00")
		if given != version {
			return Request{}, errVersion
		}
	}
	return r, nil
}
