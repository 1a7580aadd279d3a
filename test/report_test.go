package test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

func testReport(s shell) {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		s.Skip("needs chromium on PATH")
	}
	s = s.copied()
	flags := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // It does not start as root otherwise.
	}
	// view returns the page as its script has drawn it, without the data and the script.
	view := func(address string) string {
		got := s.run(browser, slices.Concat(flags, []string{"--user-data-dir=" + s.TempDir(), "--dump-dom", "file://" + s.dir + "/" + address})...)
		page, _, found := strings.Cut(got.stdout, `<script id="data"`)
		if !found {
			s.Fatalf("chromium gave no page:\n%.3000s", got.stderr)
		}
		return page
	}

	s.gojava("--report", "shop.html", "-cp", clashedPath+":plugin:typo.jar", "shop.Main")
	s.lacks(s.read("shop.html"), "src=", "href=", "url(")
	page := view("shop.html")
	s.contains(page, "<title>Class loading in shop.Main</title>", "4 classes of the program's",
		`id="failures"`, "NoSuchMethodError at shop.Checkout.pay:18", "uncaught", "lib/lib-1.jar comes first and hides it",
		`id="timeline"`, "A tick is a class",
		`id="loaders"`, ">bootstrap<", ">"+s.middleTier()+"<", ">app<",
		`id="sources"`, ">lib/lib-1.jar<", `class="bar"`, ">lib/lib-2.jar<", ">unused<", ">typo.jar<", "does not exist",
		`id="initialisers"`, ">shop.Counter<",
		`id="hidden"`, ">lib.Prices<", ">won<", ">hidden, differs<",
		`id="classes"`, ">shop.Counter<", ">superclass of shop.Checkout<")
	s.lacks(page, "java.lang.Object")

	s.gojava("--report", "many.html", "-cp", "out", "shop.Generated", "20000", hostile)
	page = view("many.html#q=onerror+é19")
	s.contains(page, "<title>Class loading in shop.Generated</title>", "20,001 classes", "shop.Generated#1", `&lt;img src=x`, `\u001b]0\u0007\u000a\u202e`, "Show more (1,011 left)")
	s.lacks(page, "<img", "é0<", "\x1b")
	if rows := strings.Count(page, "<tr>"); rows > 200 {
		s.Errorf("the page drew %d rows at once", rows)
	}
}
