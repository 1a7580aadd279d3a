"use strict";
const run = JSON.parse(document.getElementById("data").textContent);
for (const list of ["loaders", "sources", "classes", "hidden", "failures"]) run[list] ??= [];
const search = document.getElementById("search");
const withJDK = document.getElementById("jdk");
let chosen = ""; // The key of the row of loaders whose classes are listed.
let lanes = []; // Of the timeline.
const opened = new Set(); // The keys of the folds that the reader has opened.

// Text

// Control characters and those that reorder text are shown as escapes.
const visible = text => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, c => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

// el is the only way that anything enters the page, and strings become text nodes.
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat(Infinity).map(child => typeof child === "string" ? visible(child) : child));
  return element;
}

const number = n => n.toLocaleString("en");
const count = (n, one, many) => `${number(n)} ${n === 1 ? one : many}`;
const time = micros => micros >= 1e6 ? `${(micros / 1e6).toFixed(2)} s` : `${(micros / 1e3).toFixed(1)} ms`;

// A line wraps at a space. A long path also does after a slash, and a long class name after a dot or
// before a dollar. Nothing wraps elsewhere, though browsers would after a hyphen.
function prose(text) {
  return text.split(/( +)/).map(word => {
    const parts = word.length < 32 ? [word] : word.split(/\/|\.[jw]ar\b/.test(word) ? /(?<=\/)/ : /(?<=\.)|(?<!\$)(?=\$)/);
    return parts.map((part, i) => [i ? el("wbr") : [], /[-/!?]/.test(part) ? el("span", "whole", part) : part]);
  });
}
const name = text => el("span", "name", prose(text));
const dim = text => el("div", "dim small", prose(text));
const note = text => el("p", "dim", prose(text));

function link(className, action, ...children) {
  return Object.assign(el("button", `link ${className}`.trim(), children), { onclick: action });
}

function bar(fraction) {
  const filled = el("div");
  filled.style.width = fraction > 0 ? `max(2px, ${100 * Math.min(fraction, 1)}%)` : "0";
  return el("div", "bar", filled);
}

// Lists

// some shows a first few items in body, and more on request, so that a large run costs no more than a small one.
function some(items, first, frame, body, draw) {
  const more = el("button"), all = el("div", "", frame, more);
  let shown = 0;
  const extend = n => {
    body.append(...items.slice(shown, shown += n).map(draw));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown >= items.length) more.remove();
  };
  more.onclick = () => extend(500);
  extend(first);
  return all;
}

function list(items, first, draw) {
  const body = el("div");
  return some(items, first, body, body, draw);
}

// A heading that starts with # is that of a column of numbers.
function table(items, first, headings, cells) {
  const kind = i => headings[i].startsWith("#") ? "number" : "";
  const body = el("tbody");
  const head = el("thead", "", el("tr", "", headings.map((h, i) => el("th", kind(i), h.replace("#", "")))));
  return some(items, first, el("table", "", head, body), body,
    item => el("tr", item.key && item.key === chosen ? "chosen" : "", cells(item).map((cell, i) => el("td", kind(i), cell))));
}

function fold(key, open, summary, content) {
  const details = Object.assign(el("details", "", el("summary", "", prose(summary)), content), { open: open || opened.has(key) });
  details.firstChild.onclick = () => details.open ? opened.delete(key) : opened.add(key);
  return details;
}

const section = id => document.getElementById(id);
const fill = (id, ...children) => section(id).lastElementChild.replaceChildren(...children.flat());

function reveal(id) {
  const header = document.querySelector("header");
  section(id).style.scrollMarginTop = `${getComputedStyle(header).position === "sticky" ? header.offsetHeight + 8 : 8}px`;
  section(id).scrollIntoView();
}

// Failures

const fix = text => el("p", "", el("strong", "good", "Fix: "), prose(text));
const isSeen = f => ["out of memory", "uncaught", "stuck", "logged"].includes(f.fate);
const isReal = f => f.fate !== "by name" && f.fate !== "probe";

function card(f) {
  const fate = { "by name": "caught", suspected: "a possible cause" }[f.fate] ?? f.fate;
  return el("div", isSeen(f) ? "failure seen" : "failure",
    el("p", "", el("strong", isSeen(f) ? "bad" : "warn", prose(f.title)),
      el("span", "dim", `  ${fate}, ${time(f.at)} into the run${f.count > 1 ? `, ${number(f.count)} times` : ""}`)),
    [f.reason, ...f.notes ?? []].map(line => el("p", "", prose(line))),
    f.fix ? fix(f.fix) : []);
}

function showFailures(failures, unlisted, searching) {
  const real = failures.filter(isReal), byName = failures.filter(f => f.fate === "by name"), probes = failures.filter(f => f.fate === "probe");
  const purposes = new Map();
  for (const f of probes) purposes.set(f.purpose, (purposes.get(f.purpose) ?? 0) + 1);
  fill("failures",
    run.failures.length === 0 ? note("No class failed to load, link or initialise.") : [],
    list(real, 20, card),
    byName.length === 0 ? [] : fold("by name", searching || byName.some(f => f.fix),
      `${count(byName.length, "class was", "classes were")} asked for by name and not found, which the program caught and did not log`, list(byName, 5, card)),
    probes.length === 0 ? [] : fold("probes", searching,
      `${count(probes.length, "look-up was", "look-ups were")} expected to fail: ${[...purposes].map(([purpose, n]) => `${purpose} (${number(n)})`).join(", ")}`,
      table(probes, 10, ["Name", "A look-up for", "By", "Loader", "#Times"],
        f => [name(f.class), f.purpose, prose(f.asker ?? ""), f.loader < 0 ? "" : loaderLink(f.loader), number(f.count)])),
    unlisted === 0 ? [] : el("p", "dim", `${count(unlisted, "failure is", "failures are")} the JDK's own. `, link("", includeJDK, "Show JDK classes")));
}

function holder(h) {
  return [
    el("p", "", prose(h.reason)),
    h.chain ? el("table", "chain", h.chain.map((step, i) => el("tr", "", i === 0
      ? Object.assign(el("td", "", name(step.object ? `${step.via}: ${step.object}` : step.via)), { colSpan: 2 })
      : [el("td", "dim whole", name(`→ ${step.via}`)), el("td", "", name(step.object))]))) : [],
    fix(h.fix), h.effect ? note(h.effect) : []];
}

function showLeaks(leaks) {
  fill("leaks",
    note(run.metaspaceFull ? "As they were when metaspace ran out." : "As they were when the program began to exit."),
    leaks.map(l => el("div", "failure seen", l.summary ? el("p", "", el("strong", "bad", prose(l.summary))) : [], l.holders.map(holder))),
    run.leaks?.omitted ? note(`Left out: ${count(run.leaks.omitted, "smaller leak", "smaller leaks")}.`) : []);
}

// Loaders

const leaks = [...run.leaks?.leaks ?? [], ...run.leaks?.crowding ? [{ loaders: [], holders: [run.leaks.crowding] }] : []];
const leaking = new Set(leaks.flatMap(l => l.loaders));
const classOfLoader = l => l.name.replace(/#\d+$/, "");
const shortName = l => l.name.slice(l.name.lastIndexOf(".") + 1);

// A row of the table of loaders is one loader, or several that are folded. Its key is in the address.
const rows = run.loaders.map((l, i) => ({ key: l.name, loader: l, members: [i], children: [], defined: 0, unloaded: 0, leaked: +leaking.has(l.name) }));
for (const c of run.classes) {
  rows[c.loader].defined++;
  if (c.unloaded) rows[c.loader].unloaded++;
}
const rowsByKey = new Map(rows.map(row => [row.key, row]));

function folded(key, parts) {
  const sum = field => parts.reduce((total, part) => total + part[field], 0);
  const row = { key, loader: parts[0].loader, parts, members: parts.flatMap(part => part.members), children: [], defined: sum("defined"), unloaded: sum("unloaded"), leaked: sum("leaked") };
  rowsByKey.set(key, row);
  return row;
}

// Four or more siblings of one class are folded, unless they serve different applications. All the JDK's
// loaders for reflection make one last row, whatever their parents.
function growTree() {
  const leastFolded = 4, reflection = rows.filter(row => row.loader.role === "reflection"), roots = [];
  for (const row of rows) {
    if (row.loader.role !== "reflection") (rows[row.loader.parent]?.children ?? roots).push(row);
  }
  for (const parent of rows.toReversed()) {
    const kinds = new Map();
    for (const child of parent.children) {
      const kind = `${classOfLoader(child.loader)} under ${parent.key}${child.loader.role ? ` for ${child.loader.serves}` : ""}`;
      (kinds.get(kind) ?? kinds.set(kind, []).get(kind)).push(child);
    }
    parent.leadsToApplication = parent.loader.role === "application" || parent.children.some(child => child.leadsToApplication);
    parent.children = [...kinds].sort(([, a], [, b]) => b[0].leadsToApplication - a[0].leadsToApplication)
      .flatMap(([kind, parts]) => parts.length < leastFolded ? parts : [folded(kind, parts)]);
  }
  return reflection.length ? [...roots, folded("reflection", reflection)] : roots;
}
const tree = growTree();

function choose(key) {
  chosen = key;
  update();
  if (key) reveal("classes");
}

function loaderLink(index) {
  const l = run.loaders[index];
  return Object.assign(link("", () => choose(l.name), shortName(l)), { title: visible(`${l.name}, for ${l.serves}`) });
}

function title(row) {
  if (row.key === "reflection") return `${count(row.members.length, "loader", "loaders")} for reflection`;
  return row.parts ? `${number(row.parts.length)} × ${classOfLoader(row.loader)}` : row.loader.name;
}

// showLoaders lists the wanted loaders with their ancestors. A fold opens by itself if only some of its loaders are wanted.
function showLoaders(wanted) {
  const needed = [...wanted];
  for (let i = needed.length - 1; i >= 0; i--) {
    if (needed[i] && run.loaders[i].parent >= 0) needed[run.loaders[i].parent] = true;
  }
  const ordered = [];
  for (const stack = tree.map(row => [row, 0]).reverse(); stack.length;) {
    const [row, depth] = stack.pop(), shown = row.members.filter(i => needed[i]).length;
    if (shown === 0) continue;
    const partial = shown < row.members.length, open = partial || opened.has(row.key);
    ordered.push({ ...row, depth, open, partial });
    for (const child of (row.parts && open ? row.parts : row.children).toReversed()) stack.push([child, depth + 1]);
  }
  const toggle = row => () => {
    if (!opened.delete(row.key)) opened.add(row.key);
    showLoaders(wanted);
  };
  const lastOpen = ordered.findLastIndex(row => row.parts && row.open);
  fill("loaders", table(ordered, Math.max(lastOpen, 0) + 16, ["Loader, and what it serves", "#Classes", "#Unloaded"], row => {
    const others = row.parts?.some(part => part.loader.serves !== row.loader.serves) ? " and others" : "";
    const label = el("div", "", link("", () => choose(row.key), name(title(row))),
      el("div", "dim small", prose(row.loader.serves + others),
        row.leaked ? [" · ", el("span", "bad whole", row.parts ? count(row.leaked, "leaks", "leak") : "leaks")] : [],
        row.parts && !row.partial ? [" · ", link("", toggle(row), row.open ? "fold" : "list them")] : []));
    label.style.paddingLeft = `${Math.min(row.depth, 12) * 12}px`;
    return [label, number(row.defined), number(row.unloaded)];
  }));
}

// Sources and classes

const sources = run.sources.map(s => ({ ...s, used: new Set() }));
for (const c of run.classes) if (!c.name.includes("/") || sources[c.source].total < 0) sources[c.source].used.add(c.name);
const opaque = run.loaders.filter(l => l.opaque);

// unknownPlaces qualifies what is said of the places that loaders search.
function unknownPlaces(consequence) {
  if (opaque.length === 0) return [];
  const which = opaque[0].name + (opaque.length > 1 ? ` and ${number(opaque.length - 1)} more` : "");
  return note(`Of ${which}, only the places that classes came from are known. ${consequence}`);
}

function showSources(shown) {
  const isOfApplication = s => run.loaders[s.loader]?.role === "application";
  const state = s => s.dead ? el("span", s.used.size ? "dim" : "bad", s.used.size ? "gone since" : prose(s.dead))
    : s.used.size === 0 ? el("span", "warn", s.total ? "unused" : "has no classes") : s.total > 0 ? bar(s.used.size / s.total) : "";
  fill("sources", shown.length === 0 ? note("The paths are empty.")
    : table(shown.sort((a, b) => isOfApplication(b) - isOfApplication(a)), 20, ["Source", "", "#Used", "#Of"],
      s => [name(s.name), state(s), s.dead && !s.used.size ? "" : number(s.used.size), s.dead || s.total < 0 ? "" : number(s.total)]),
  unknownPlaces("Unused ones are missing here."));
}

const outcome = init => init.outcome ? el("div", init.outcome === "threw" ? "bad" : "warn", init.outcome === "threw" ? "initialiser threw" : "initialiser had not ended") : [];

function showInitialisers(classes) {
  const slowest = classes.filter(c => c.init).sort((a, b) => b.init.own - a.init.own);
  fill("initialisers", slowest.length === 0 ? note("None of the classes shown was initialised.")
    : table(slowest, 6, ["Class, and what set it off", "#Own time", "#With nested"],
      c => [[name(c.name), dim(c.init.cause), outcome(c.init)], time(c.init.own), time(c.init.total)]));
}

function showHidden(hidden) {
  const verdict = c => el("span", `whole ${c.wins ? "good" : c.error || c.differs ? "bad" : "dim"}`,
    c.wins ? "won" : c.error ? "unreadable" : c.differs ? "hidden, differs" : "hidden, identical");
  fill("hidden", hidden.length === 0 ? note(opaque.length ? "No second copy of a loaded class was found." : "No loaded class has a second copy.")
    : table(hidden, 6, ["Class", "Copies, in search order"], h => [name(h.class), h.copies.map(c => el("div", "", name(c.source), " ", verdict(c)))]),
  unknownPlaces("There may be copies elsewhere."));
}

const changedBy = c => c.agents ? `, changed by ${c.agents.join(" and ")}` : "";

function showClasses(classes) {
  const row = rowsByKey.get(chosen);
  fill("classes",
    row ? el("p", "", "Only those of ", name(title(row)), ". ", link("", () => choose(""), "Show every loader's")) : [],
    classes.length === 0 ? note("There are none to show.")
      : table(classes, 100, ["#At", "Class", "Loader", "Source", "Thread", "Loaded for", "Initialised for"], c => [
        time(c.at), name(c.name), loaderLink(c.loader), prose(run.sources[c.source].name + changedBy(c)), prose(c.thread),
        prose(c.cause), c.init ? [outcome(c.init), prose(c.init.cause)] : dim("never")]));
}

// The timeline has a lane for each thing that loaders serve, with a tick for each class, then one of initialisers
// and one of failures. Applications and then the busiest get the lanes, and the rest share one.
function planTimeline(classes, failures) {
  const mostLanes = 8, byLabel = new Map();
  for (const c of classes) {
    const l = run.loaders[c.loader], label = !l.name.includes("#") ? l.name : l.role || /^Tomcat/.test(l.serves) ? l.serves : shortName({ name: classOfLoader(l) });
    const lane = byLabel.get(label) ?? byLabel.set(label, { label, color: "--accent", marks: [], first: l.role === "application" }).get(label);
    lane.marks.push({ at: c.at, length: 0, text: `${c.name}, loaded for ${c.cause}` });
  }
  const rest = [...byLabel.values()].sort((a, b) => b.first - a.first || b.marks.length - a.marks.length).slice(byLabel.size > mostLanes ? mostLanes - 1 : mostLanes);
  lanes = [...byLabel.values()].filter(lane => !rest.includes(lane));
  if (rest.length) lanes.push({ label: "other loaders", color: "--accent", marks: rest.flatMap(lane => lane.marks) });
  lanes.push({ label: "initialisers", color: "--init", marks: classes.filter(c => c.init).map(c => ({ at: c.init.at, length: c.init.total, text: `${c.name} took ${time(c.init.total)}` })) });
  if (failures.length) lanes.push({ label: "failures", color: "--bad", marks: failures.map(f => ({ at: f.at, length: 0, text: f.title })) });
}

function drawTimeline() {
  const laneHeight = 26, axis = 20;
  const canvas = document.querySelector("canvas"), hint = document.querySelector("#timeline .hint");
  const width = canvas.clientWidth, height = lanes.length * laneHeight + axis;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.style.height = `${height}px`;
  const pen = canvas.getContext("2d"), style = getComputedStyle(canvas);
  const ink = color => pen.fillStyle = style.getPropertyValue(color);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  // A label that is too long loses whole words, from the left.
  const fitted = label => pen.measureText(label).width <= width / 3 || !/[ ./]./.test(label.slice(1)) ? label : fitted("…" + label.slice(1).replace(/^.*?[ ./]/, ""));
  const labels = lanes.map(lane => fitted(visible(lane.label)));
  const left = Math.min(Math.max(...labels.map(label => pen.measureText(label).width)), width / 3) + 16;
  const scale = Math.max(width - left - 30, 1) / Math.max(run.duration, 1);
  const power = 10 ** Math.floor(Math.log10(Math.max(100 / scale, 1000)));
  const step = power * [1, 2, 5, 10].find(n => n * power * scale >= 80);
  pen.textAlign = "center";
  for (let at = 0; at <= run.duration; at += step) {
    ink("--line");
    pen.fillRect(Math.round(left + at * scale), 0, 1, height - axis);
    ink("--dim");
    pen.fillText(step >= 1e6 ? `${at / 1e6} s` : `${number(at / 1e3)} ms`, left + at * scale, height - 4);
  }
  pen.textAlign = "left";
  lanes.forEach((lane, i) => {
    ink("--text");
    pen.fillText(labels[i], 0, i * laneHeight + 17, left - 10);
    ink(lane.color);
    pen.globalAlpha = 0.65;
    for (const mark of lane.marks) pen.fillRect(left + mark.at * scale, i * laneHeight + 5, Math.max(2, mark.length * scale), laneHeight - 10);
    pen.globalAlpha = 1;
  });
  (canvas.onmouseleave = () => hint.textContent = "A tick is a class being defined, and a bar an initialiser running. Point at one to see which.")();
  canvas.onmousemove = event => {
    const at = (event.offsetX - left) / scale, slack = 4 / scale;
    const near = lanes[Math.floor(event.offsetY / laneHeight)]?.marks.filter(m => m.at - slack <= at && at <= m.at + m.length + slack) ?? [];
    if (near.length === 0) return canvas.onmouseleave();
    const mark = near.reduce((a, b) => Math.abs(a.at - at) <= Math.abs(b.at - at) ? a : b);
    hint.textContent = visible(`${time(mark.at)}: ${mark.text}`);
  };
}

// Searching

// A class may be written as its file, or as in source code.
const plain = text => text.toLowerCase().replace(/[/$]/g, ".");
const textOfLoader = i => i < 0 ? "" : `${run.loaders[i].name} ${run.loaders[i].serves}`;
const textOfHolder = h => [h.reason, h.fix, ...(h.chain ?? []).map(step => `${step.via} ${step.object}`)].join(" ");

function includeJDK() {
  withJDK.checked = true;
  update();
}

function show() {
  const words = search.value.split(/\s+/).map(word => plain(word.replace(/(?<=.)\.class$/, ""))).filter(Boolean), searching = words.length > 0;
  // The text of an item is made once, and only when there is a search.
  const matching = (items, text) => searching ? items.filter(item => words.every(word => (item.text ??= plain(text(item))).includes(word))) : items;
  const wanted = item => withJDK.checked || !item.jdk;

  const allClasses = matching(run.classes, c => `${c.name} ${run.sources[c.source].name}${changedBy(c)} ${run.loaders[c.loader].name}`), classes = allClasses.filter(wanted);
  const allFailures = matching(run.failures, f => [f.class, f.title, f.reason, f.purpose, f.fix, textOfLoader(f.loader), ...f.notes ?? []].join(" "));
  const failures = allFailures.filter(wanted), real = failures.filter(isReal);
  const shownLeaks = matching(leaks, l => [l.summary, ...l.holders.map(textOfHolder)].join(" "));
  const hidden = matching(run.hidden, h => [h.class, ...h.copies.map(c => c.source)].join(" "));
  const namedLoaders = new Set(matching(run.loaders, l => `${l.name} ${l.serves}`)), namedSources = new Set(matching(sources, s => s.name));
  const loaders = run.loaders.map(l => namedLoaders.has(l)), usedSources = new Set();
  for (const c of classes) {
    loaders[c.loader] = true;
    usedSources.add(sources[c.source]);
  }
  const shownSources = sources.filter(s => usedSources.has(s) || wanted(s) && s.total >= 0 && namedSources.has(s));

  // Whoever asks for a loader's classes wants them, the JDK's too.
  const listed = rowsByKey.has(chosen) ? allClasses.filter(isOf(rowsByKey.get(chosen))) : classes;
  const counts = [
    ["failures", real.length, "failure", "failures", "bad"],
    ["failures", failures.length - real.length, "failed look-up", "failed look-ups"],
    ["leaks", shownLeaks.length, "loader leak", "loader leaks", "bad"],
    ["hidden", hidden.length, "class with hidden copies", "classes with hidden copies"],
    ["loaders", loaders.filter(Boolean).length, "loader", "loaders"],
    ["sources", shownSources.length, "source", "sources"],
    ["classes", listed.length, "class", "classes"]].filter(([, n]) => n > 0);
  const ofJDK = allClasses.length - classes.length + allFailures.length - failures.length;
  section("counts").replaceChildren(
    ...searching ? [el("span", "dim", counts.length + ofJDK ? "Matches:" : "Nothing matches.")] : [],
    ...counts.map(([id, n, one, many, className]) => link(className ?? "", () => reveal(id), count(n, one, many))),
    ...searching && ofJDK ? [link("", includeJDK, `${number(ofJDK)}${counts.length ? " more" : ""} among the JDK's classes, which are hidden: show them`)] : []);

  // A search leaves only the sections that have a match.
  for (const { id } of document.querySelectorAll("section")) {
    const counted = id === "timeline" || id === "initialisers" ? "classes" : id;
    section(id).hidden = (searching || id === "leaks") && !counts.some(([has]) => has === counted) && !(id === "classes" && chosen);
  }
  showFailures(failures, allFailures.length - failures.length, searching);
  showLeaks(shownLeaks);
  planTimeline(classes, real);
  drawTimeline();
  showLoaders(loaders);
  showSources(shownSources);
  showInitialisers(classes);
  showHidden(hidden);
  showClasses(listed);
}

function isOf(row) {
  const members = new Set(row.members);
  return c => members.has(c.loader);
}

// The address keeps the search, so that a link can point at a class.
function update() {
  history.replaceState(null, "", "#" + new URLSearchParams({ q: search.value, ...withJDK.checked && { jdk: 1 }, ...chosen && { loader: chosen } }));
  show();
}

document.title = visible(`Class loading in ${run.program}`);
section("program").replaceChildren(el("span", "", prose(run.program)));
section("summary").textContent = visible([
  `${count(run.classes.filter(c => !c.jdk).length, "class", "classes")} of the program's`,
  `${number(run.classes.filter(c => c.jdk).length)} of the JDK's`,
  ...run.omitted ? [`${number(run.omitted)} more left out`] : [],
  time(run.duration), `exit status ${run.status}`, run.jdk].join(" · "));

const asked = new URLSearchParams(location.hash.slice(1));
search.value = asked.get("q") ?? "";
withJDK.checked = asked.has("jdk");
chosen = rowsByKey.has(asked.get("loader")) ? asked.get("loader") : "";
withJDK.onchange = update;
search.oninput = () => {
  chosen = "";
  update();
  scrollTo(0, 0);
};
window.onresize = matchMedia("(prefers-color-scheme: dark)").onchange = drawTimeline;
show();
