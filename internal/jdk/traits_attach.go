package jdk

// This file has what differs between releases in attaching, the diagnostic commands and the management agent.

// VMSupportClass returns the class that gives attaching tools the properties.
func (r Release) VMSupportClass() string {
	if r < 9 {
		return "sun/misc/VMSupport"
	}
	return "jdk/internal/vm/VMSupport"
}

// ManagementAgentPackage returns the package of the JMX agent.
func (r Release) ManagementAgentPackage() string {
	if r < 9 {
		return "sun/management"
	}
	return "jdk/internal/agent"
}

// ManagementAgentClass returns the class that starts and stops the JMX agent.
func (r Release) ManagementAgentClass() string { return r.ManagementAgentPackage() + "/Agent" }

// ReportsManagementAgentStatus reports whether that class can describe the agent's connectors.
func (r Release) ReportsManagementAgentStatus() bool { return r >= 9 }

// AgentStatusPrefix returns what the release's Attach API expects before the status of loading an agent.
func (r Release) AgentStatusPrefix() string {
	if r < 9 {
		return ""
	}
	return "return code: "
}

// HistogramHeading returns the lines before the rows of a class histogram.
func (r Release) HistogramHeading() string {
	if r < 9 {
		return "\n num     #instances         #bytes  class name\n----------------------------------------------\n"
	}
	return " num     #instances         #bytes  class name (module)\n-------------------------------------------------------\n"
}

// GuardsDiagnosticCommands reports whether the bean is told the permission that each command needs.
func (r Release) GuardsDiagnosticCommands() bool { return r < 24 }

// AnnouncesHeapDumps reports whether the VM tells a tool the file and size of a dump. Before, jmap named the file itself.
func (r Release) AnnouncesHeapDumps() bool { return r >= 9 }

// DumpsThreadsToFile reports whether the library can write the stacks of all threads, as text or JSON.
func (r Release) DumpsThreadsToFile() bool { return r >= 21 }
