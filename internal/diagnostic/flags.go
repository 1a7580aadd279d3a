package diagnostic

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gojava/internal/config/flags"
)

func flagCommands() []Command {
	return []Command{
		{
			Name: "VM.flags", Description: "Print the -XX flags that differ from their defaults.", Impact: "Low", run: (*call).printFlags,
			Parameters: []Parameter{switchOption("-all", "Print every flag")},
		},
		{
			Name: "VM.set_flag", Description: "Change a writable -XX flag.", Impact: "Low", Controls: true, run: (*call).setFlag,
			Parameters: []Parameter{
				{Name: "flag name", Description: "The flag", Type: Text, Mandatory: true},
				{Name: "string value", Description: "Its new value", Type: Text},
			},
		},
	}
}

func (c *call) printFlags() error {
	if c.args.on("-all") {
		c.WriteString(flags.Table(c.Config.JDK.Release, c.VM.Flags()))
	} else {
		c.WriteString(flags.Changed(c.VM.Flags()))
	}
	return nil
}

// Flag returns a flag with its present value.
func (c *Commands) Flag(name string) (setting flags.Setting, exists bool) {
	settings := c.VM.Flags()
	if i := slices.IndexFunc(settings, func(s flags.Setting) bool { return s.Name == name }); i >= 0 {
		return settings[i], true
	}
	return flags.Setting{}, false
}

func (c *call) printFlag(name string) {
	if s, exists := c.Flag(name); exists {
		c.line("%s", s.Option())
	} else {
		c.line("no such flag '%s'", name)
	}
}

// setFlag prints a refusal and succeeds, as HotSpot does.
func (c *call) setFlag() error {
	if err := c.SetFlag(c.args["flag name"], c.args["string value"], flags.Management); err != nil {
		c.line("%v", err)
	}
	return nil
}

var errNotWritable = errors.New("only 'writeable' flags can be set")

// SetFlag changes a flag to a value as the user wrote it.
func (c *Commands) SetFlag(name, text string, origin flags.Origin) error {
	s, exists := c.Flag(name)
	if !exists {
		return fmt.Errorf("flag %s does not exist", name)
	}
	if !s.IsWritable() {
		return errNotWritable
	}
	value, ok := s.Type.Parse(text)
	switch {
	case s.Type == flags.Bool && slices.Contains([]string{"1", "true", "0", "false"}, text):
		value = strconv.FormatBool(text == "1" || text == "true")
	case s.Type == flags.Bool:
		return errors.New("flag value must be a boolean (1/0 or true/false)")
	case !ok:
		return fmt.Errorf("flag value must be of type %s", s.Type)
	case name == gzipLevelFlag && len(value) > 1:
		return fmt.Errorf("%s error: value violates its flag's range.", name) //nolint:revive // HotSpot's words.
	}
	c.VM.SetFlag(flags.Setting{Flag: s.Flag, Value: value, Origin: origin})
	return nil
}
