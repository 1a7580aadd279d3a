package jdk

// A Text is a piece of output as the releases spell it, newest first. It is to any text what a
// [Wording] is to an exception.
type Text []Spelling

// A Spelling is a text from some release on. The last of a Text is since [Oldest].
type Spelling struct {
	Since Release
	Text  string
}

// On returns the spelling of a release.
func (t Text) On(release Release) string {
	for len(t) > 1 && release < t[0].Since {
		t = t[1:]
	}
	return t[0].Text
}
