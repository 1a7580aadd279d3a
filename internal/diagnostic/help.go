package diagnostic

import "cmp"

func (c *call) help() error {
	name := c.args["command name"]
	if name == "" {
		c.list()
	} else if command, known := c.Find(name); known {
		c.describe(command)
	} else {
		c.line("Help unavailable : '%s' : No such command", name)
	}
	return nil
}

func (c *call) list() {
	if c.args.on("-all") {
		for _, command := range c.All() {
			c.line("%s\n\t%s\n", command.Name, command.Description)
		}
		return
	}
	c.line("The following commands are available:")
	for _, command := range c.All() {
		c.line("%s", command.Name)
	}
	c.line("\nFor more information about a specific command use 'help <command>'.")
}

func (c *call) describe(command Command) {
	c.line("%s\n%s\n\nImpact: %s\n", command.Name, command.Description, command.Impact)
	var options, positional []Parameter
	var syntax string
	for _, p := range command.Parameters {
		switch {
		case p.IsOption:
			options = append(options, p)
			continue
		case p.Mandatory:
			syntax += " <" + p.Name + ">"
		default:
			syntax += " [<" + p.Name + ">]"
		}
		positional = append(positional, p)
	}
	if len(options) > 0 {
		syntax = " [options]" + syntax
	}
	c.line("Syntax : %s%s", command.Name, syntax)
	c.describeParameters("Arguments:", positional)
	c.describeParameters("Options: (as <key> or <key>=<value>)", options)
}

func (c *call) describeParameters(heading string, parameters []Parameter) {
	if len(parameters) > 0 {
		c.line("\n%s", heading)
	}
	for _, p := range parameters {
		optional := "[optional]"
		if p.Mandatory {
			optional = ""
		}
		c.line("\t%s : %s %s (%s, %s)", p.Name, optional, p.Description, p.Type, cmp.Or(p.Default, "no default value"))
	}
}
