package finding

import (
	"fmt"
	"io"
	"strings"
	"testing"

	et "gojava/internal/explain/explaintest"
)

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestBaselineLimits(t *testing.T) {
	for want, file := range map[string]io.Reader{
		"limit of 64 MiB":         endless{},
		"max depth":               strings.NewReader(strings.Repeat("[", 1<<20)),
		"entry 1 needs a subject": strings.NewReader(`{"v": 1, "accepted": [{}, 2]}`),
	} {
		_, err := ReadBaseline(file)
		et.Contains(t, fmt.Sprint(err), want)
	}
	_, err := Baseline{{Kind: MissingClass, Subject: strings.Repeat("a", maxBaselineBytes)}: true}.Bytes()
	et.Contains(t, fmt.Sprint(err), "limit of 64 MiB")
}
