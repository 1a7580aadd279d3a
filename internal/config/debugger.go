package config

import (
	"net/netip"
	"time"
)

// Debugger is the options of -agentlib:jdwp.
type Debugger struct {
	Server  bool   // Listen, rather than connect.
	Host    string // Empty to listen on every interface.
	Port    int
	Allow   []netip.Prefix // Who may connect. Nil lets anybody.
	Timeout time.Duration  // For connecting or being connected to. Zero is none.
	Suspend bool           // Run no code of the program until the debugger says so.
	Quiet   bool

	IncludeVirtualThreads bool
}
