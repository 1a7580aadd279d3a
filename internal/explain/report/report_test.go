package report

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestNamesStayData(t *testing.T) {
	const name = "</script><img src=x><!--/*SCRIPT*//*DATA*/\u2028é"
	var html strings.Builder
	if err := (&Page{Program: name, Classes: []Class{{Name: name}}}).Write(&html); err != nil {
		t.Fatal(err)
	}
	_, element, _ := strings.Cut(html.String(), `<script id="data"`)
	_, content, _ := strings.Cut(element, ">")
	data, _, _ := strings.Cut(content, "</script>")
	var page Page
	if err := json.Unmarshal([]byte(data), &page); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	if page.Program != name || page.Classes[0].Name != name || strings.Contains(data, "<") {
		t.Errorf("the data is %s", data)
	}
}

func TestPageNeedsNoOtherFile(t *testing.T) {
	var html strings.Builder
	if err := new(Page).Write(&html); err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"src=", "href=", "url(", "/*STYLE*/", "/*SCRIPT*/", "/*DATA*/"} {
		if strings.Contains(html.String(), part) {
			t.Errorf("the page has %s", part)
		}
	}
}
