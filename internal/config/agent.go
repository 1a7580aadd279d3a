package config

import "strings"

// An Agent is a JAR for java.lang.instrument, and what its premain or agentmain is given.
type Agent struct {
	Jar        string
	Options    string
	HasOptions bool // Without, the agent gets null.
}

// ParseAgent reads "jar" or "jar=options", as -javaagent and the attach protocol give an agent.
func ParseAgent(text string) Agent {
	jar, options, hasOptions := strings.Cut(text, "=")
	return Agent{jar, options, hasOptions}
}
