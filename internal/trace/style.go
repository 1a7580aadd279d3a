package trace

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Style says whether text gets colours.
type Style bool

// A Color is a parameter of the terminal's "select graphic rendition".
type Color string

// The colours in use.
const (
	Plain  Color = ""
	Bold   Color = "1"
	Dim    Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
	Blue   Color = "34"
	Cyan   Color = "36"
)

// StyleOf returns the style for a stream: colours on a terminal, unless NO_COLOR is set.
func StyleOf(w io.Writer) Style {
	return Style(os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && IsTerminal(w))
}

// Paint returns text in a colour. Names and messages come from the program, so whatever a terminal
// would act on is written as an escape instead.
func (s Style) Paint(color Color, text string) string {
	text = Printable(text)
	if !s || color == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// Printable returns text with an escape for each character that a terminal would act on.
func Printable(text string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r)
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if unsafe(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// FirstLine returns the opening line of a message, such as a VerifyError's.
func FirstLine(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return line
}
