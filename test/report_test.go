package test

import (
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A browser shows the pages in a shell's folder.
type browser struct {
	shell
	program string
}

func newBrowser(s shell) browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		s.Skip("needs chromium on PATH")
	}
	return browser{s.copied(), program}
}

// reader is what a script has to act as a reader of the page would.
const reader = `
const seen = {};
const see = (label, id) => seen[label] = (id ? document.getElementById(id) : document.body).innerText;
const click = (id, text) => [...document.querySelectorAll("#" + id + " :is(button, summary)")].find(b => b.innerText.includes(text)).click();
const type = text => Object.assign(document.getElementById("search"), { value: text }).dispatchEvent(new Event("input"));
// The words that are on two lines, but for a break after a dot or a slash or before a dollar.
function brokenWords() {
  const broken = [], texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/[\w-]+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(r => r.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken.join(" ");
}
`

// visit runs a script in a page, in a narrow window. It returns the texts that the script saw, and the page's markup.
func (b browser) visit(file, fragment, script string) (seen map[string]string, markup string) {
	b.Helper()
	flags := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --window-size=600,800")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // It does not start as root otherwise.
	}
	b.write("visited.html", b.read(file)+"<script>{"+reader+"try {"+script+`} catch (e) { seen.error = e.stack; }
		document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));}</script>`)
	got := b.run(b.program, slices.Concat(flags, []string{"--user-data-dir=" + b.TempDir(), "--dump-dom", "file://" + b.dir + "/visited.html" + fragment})...)
	markup, rest, _ := strings.Cut(got.stdout, `<script id="data"`)
	_, rest, _ = strings.Cut(rest, "<output>")
	result, _, _ := strings.Cut(rest, "</output>")
	if err := json.Unmarshal([]byte(html.UnescapeString(result)), &seen); err != nil || seen["error"] != "" {
		b.Fatalf("the script did not end: %v %s\n%.3000s", err, seen["error"], got.stderr)
	}
	return seen, markup
}

func testReport(s shell) {
	b := newBrowser(s)
	b.gojava("--report", "shop.html", "-cp", clashedPath+":plugin:typo.jar", "shop.Main")
	b.lacks(b.read("shop.html"), "src=", "href=", "url(")
	seen, markup := b.visit("shop.html", "", `see("page")`)
	b.contains(markup, "<title>Class loading in shop.Main</title>", `class="bar"`)
	b.contains(seen["page"], "4 classes of the program's", "exit status 1",
		"Failures\n", "NoSuchMethodError at shop.Checkout.pay:18", "uncaught", "lib/lib-1.jar comes first and hides it",
		"Timeline\n", "A tick is a class",
		"Loaders\n", "bootstrap", b.middleTier(), "app\n",
		"Classes used", "lib/lib-1.jar", "lib/lib-2.jar", "unused", "typo.jar", "does not exist",
		"Slowest initialisers", "shop.Counter",
		"Hidden copies", "lib.Prices", "won", "hidden, differs",
		"Classes, in the order", "shop.Counter", "superclass of shop.Checkout")
	b.lacks(seen["page"], "java.lang.Object", "Loader leaks")

	b.gojava("--report", "many.html", "-cp", "out", "shop.Generated", "20000", hostile)
	seen, markup = b.visit("many.html", "#q=onerror+é19", `see("page")`)
	b.contains(seen["page"], "20,001 classes", "shop.Generated#1", `<img src=x`, `\u001b]0\u0007\u000a\u202e`, "Show more (1,011 left)")
	b.lacks(markup, "<img", "é1<", "\x1b")
	if rows := strings.Count(markup, "<tr>"); rows > 200 {
		b.Errorf("the page drew %d rows at once", rows)
	}
}

func testReportOfContainer(s shell) {
	b := newBrowser(s)
	b.must(os.CopyFS(b.dir+"/shop/WEB-INF/classes", os.DirFS(b.dir+"/out")))
	b.must(os.CopyFS(b.dir+"/shop/WEB-INF/lib", os.DirFS(b.dir+"/lib")))
	b.write("empty/README", "")
	b.compileAll([]compilation{{b.dir + "/container", []string{explainData("container/Container.java")}}})
	b.exits(b.gojava("--report", "run.html", "-cp", "container", "Container"), 1)
	seen, _ := b.visit("run.html", "", `
		for (const id of ["counts", "failures", "leaks", "loaders", "sources", "hidden", "classes"]) see(id, id);
		click("failures", "asked for by name");
		click("failures", "expected to fail");
		click("failures", "Show more");
		window.dispatchEvent(new Event("resize"));
		see("expanded", "failures");
		seen.broken = brokenWords();
		click("loaders", "URLClassLoader#2");
		see("chosen", "classes");
		click("loaders", "bootstrap");
		see("bootstrap", "classes");
		for (const text of ["lib/Prices.class", "remove lib-1.jar", "java/util/ArrayList", "nothing like it"]) {
			type(text);
			see(text);
		}
		type("java.util.ArrayList");
		click("counts", "show them");
		see("with JDK", "classes");`)

	b.contains(seen["counts"], "3 failures", "1 loader leak")
	b.contains(seen["failures"], "uncaught", "com.sun.vendor.Parsers", "NoSuchMethodError", "logged", "Fix:", "ExceptionInInitializerError", "caught",
		"1 class was asked for by name", "expected to fail: resource bundles (")
	b.lacks(seen["failures"], "messages.Bundle", "No class failed")
	_, probes, _ := strings.Cut(seen["expanded"], "1 class was asked for by name")
	b.contains(probes, "optional.Plugin was not found", "messages.Bundle0", "messages.Bundle249")
	b.lacks(probes, "Fix:")
	b.contains(seen["leaks"], "for shop,", "Container.undeployed", "Fix:")
	b.contains(seen["loaders"], "app\n", "URLClassLoader#2", "the web application shop", "leaks", "URLClassLoader#1", "empty")
	b.lacks(seen["loaders"], "DelegatingClassLoader")
	if b.jdk.Release <= 17 {
		b.contains(seen["loaders"], "URLClassLoader#1", "loaders for reflection")
	}
	b.contains(seen["sources"], "shop/WEB-INF/classes", "shop/WEB-INF/lib/lib-2.jar", "unused", "container")
	b.contains(seen["hidden"], "lib.Prices", "WEB-INF/lib/lib-1.jar won", "WEB-INF/lib/lib-2.jar hidden, differs")
	b.contains(seen["classes"], "Container$Settings", "initialiser threw")
	if seen["broken"] != "" {
		b.Errorf("these words are broken over two lines: %s", seen["broken"])
	}

	b.contains(seen["chosen"], "Only those of java.net.URLClassLoader#2", "shop.Main", "lib.Prices")
	b.lacks(seen["chosen"], "Container$Settings")
	b.contains(seen["bootstrap"], "java.lang.Object")
	b.contains(seen["lib/Prices.class"], "Matches:", "1 failure", "1 class with hidden copies", "NoSuchMethodError")
	b.contains(seen["remove lib-1.jar"], "1 failure", "Fix:")
	b.lacks(seen["remove lib-1.jar"], "Timeline")
	b.contains(seen["java/util/ArrayList"], "among the JDK's classes, which are hidden")
	b.contains(seen["nothing like it"], "Nothing matches.")
	b.contains(seen["with JDK"], "java.util.ArrayList")
}
