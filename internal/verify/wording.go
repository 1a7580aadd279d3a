package verify

import "gojava/internal/jdk"

// The parts of messages that HotSpot has reworded.
var (
	indirectInterface = jdk.Text{
		{Since: 25, Text: "interface method to invoke is not in a direct superinterface."},
		{Since: jdk.Oldest, Text: "interface method reference is in an indirect superinterface."},
	}
	unexpectedResult = jdk.Text{
		{Since: 12, Text: "Method does not expect a return value"},
		{Since: jdk.Oldest, Text: "Method expects a return value"},
	}
	alreadyInitialized = jdk.Text{
		{Since: 21, Text: "Expecting to find uninitialized object on stack"},
		{Since: jdk.Oldest, Text: "Expecting to find unitialized object on stack"}, //nolint:misspell // HotSpot's spelling.
	}
	bytecodeLine = jdk.Text{
		{Since: 9, Text: "    %07x:%-40s\n"},
		{Since: jdk.Oldest, Text: "    0x%07x:%-40s\n"},
	}
)
