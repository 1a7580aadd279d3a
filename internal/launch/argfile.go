package launch

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
)

// maxArgFileBytes limits the argument files of one command line, taken together.
const maxArgFileBytes = 64 << 20

// words yields a command line's words, with each @file replaced by the words in it. As in java,
// an @ inside a file is ordinary text, so files do not nest.
type words struct {
	args     []string // Not yet looked at.
	pending  []string // What is left of the last file.
	literal  bool     // After --disable-@files.
	consumed int      // Bytes of argument files so far.
}

// next returns the next word, and false at the end.
func (w *words) next() (string, bool, error) {
	for len(w.pending) == 0 {
		if len(w.args) == 0 {
			return "", false, nil
		}
		word := w.args[0]
		w.args = w.args[1:]
		switch {
		case w.literal || len(word) < 2 || word[0] != '@':
			return word, true, nil
		case word[1] == '@':
			return word[1:], true, nil
		}
		if err := w.load(word[1:]); err != nil {
			return "", false, err
		}
	}
	word := w.pending[0]
	w.pending = w.pending[1:]
	return word, true, nil
}

// rest returns the remaining words as they stand.
func (w *words) rest() []string { return append(w.pending, w.args...) }

func (w *words) load(path string) error {
	text, err := readText(path, maxArgFileBytes-w.consumed)
	failure, unreadable := errors.AsType[*fs.PathError](err)
	switch {
	case unreadable && failure.Op == "open":
		return launcherError("could not open `%s'", path)
	case unreadable:
		return launcherError("Failed to read %s", path)
	case err != nil:
		return launcherError("argument file %s %v", path, err)
	}
	w.consumed += len(text)
	w.pending = splitArgFile(text)
	return nil
}

// readText reads a file of options. An error that is no PathError ends a sentence about the file.
func readText(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, int64(limit+1)))
	switch {
	case err != nil:
		return "", err
	case len(text) > limit:
		return "", errors.New("goes past gojava's limit of 64 MiB of argument files")
	case bytes.HasPrefix(text, []byte("\uFEFF")) || bytes.IndexByte(text, 0) >= 0:
		// java fails too, but by taking the unseen bytes for a main class or an option.
		return "", errors.New("has a byte order mark or is not plain text; save it as UTF-8 without a BOM")
	}
	return string(text), nil
}

const argFileSpace = " \t\f\r\n"

// splitArgFile returns the words of an argument file. The java manual gives the rules; where it
// is silent, they are what java does.
func splitArgFile(text string) []string {
	var all []string
	var word []byte
	for text = strings.TrimLeft(text, argFileSpace); text != ""; {
		end := strings.IndexAny(text, argFileSpace+`#"'`)
		if end < 0 {
			word = append(word, text...)
			break
		}
		plain, mark, rest := text[:end], text[end], text[end+1:]
		switch mark {
		case '#':
			// A comment swallows the unquoted text that it touches, and does not end the word.
			end = strings.IndexAny(rest, "\r\n")
			if end < 0 {
				return all
			}
			text = strings.TrimLeft(rest[end:], argFileSpace)
			if text == "" {
				return all
			}
		case '"', '\'':
			var ok bool
			if word, text, ok = appendQuoted(append(word, plain...), rest, mark); !ok {
				return all
			}
		default:
			all = append(all, string(append(word, plain...)))
			word = word[:0]
			text = strings.TrimLeft(rest, argFileSpace)
		}
	}
	if len(word) > 0 {
		all = append(all, string(word))
	}
	return all
}

// appendQuoted adds text to word up to the closing quote or the end of the line, and returns what
// follows. It reports false if the file ends within an escape.
func appendQuoted(word []byte, text string, quote byte) ([]byte, string, bool) {
	for text != "" && text[0] != '\n' && text[0] != '\r' {
		c := text[0]
		text = text[1:]
		switch {
		case c == quote:
			return word, text, true
		case c != '\\':
			word = append(word, c)
		case text == "":
			return nil, "", false
		case text[0] == '\n' || text[0] == '\r':
			text = strings.TrimLeft(text, argFileSpace)
			if text == "" {
				return nil, "", false
			}
		default:
			c, text = text[0], text[1:]
			if strings.IndexByte("nrtf", c) >= 0 {
				c = "\n\r\t\f"[strings.IndexByte("nrtf", c)]
			}
			word = append(word, c)
		}
	}
	return word, text, true
}

// splitVariable returns the words of an options variable, in which quotes only protect white
// space. It reports false if a quote is left open.
func splitVariable(text string) ([]string, bool) {
	const space = argFileSpace + "\v"
	var all []string
	for text = strings.TrimLeft(text, space); text != ""; text = strings.TrimLeft(text, space) {
		var word strings.Builder
		for text != "" && strings.IndexByte(space, text[0]) < 0 {
			part, rest, closed := text[:1], text[1:], true
			if part == `"` || part == "'" {
				part, rest, closed = strings.Cut(rest, part)
			}
			if !closed {
				return nil, false
			}
			word.WriteString(part)
			text = rest
		}
		all = append(all, word.String())
	}
	return all, true
}
