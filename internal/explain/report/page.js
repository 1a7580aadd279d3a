"use strict";
const run = JSON.parse(document.getElementById("data").textContent);
for (const list of ["loaders", "sources", "classes", "hidden", "failures"]) run[list] ??= [];
const search = document.getElementById("search");
const withJDK = document.getElementById("jdk");

// Control characters and those that reorder text are shown as escapes.
const visible = text => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, c => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

// el is the only way that anything enters the page, and strings become text nodes.
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.map(child => typeof child === "string" ? visible(child) : child));
  return element;
}

const number = n => n.toLocaleString("en");
const count = (n, one, many) => `${number(n)} ${n === 1 ? one : many}`;
const time = micros => micros >= 1e6 ? `${(micros / 1e6).toFixed(2)} s` : `${(micros / 1e3).toFixed(1)} ms`;
// A long name may wrap after a dot or a slash, rather than within a word.
const wrapping = text => text.length < 32 ? [text] : text.split(/(?<=[./])/).flatMap(part => [part, el("wbr")]);
const name = text => el("span", "name", ...wrapping(text));
const dim = text => el("div", "dim small", ...wrapping(text));

function bar(fraction) {
  const filled = el("div");
  filled.style.width = fraction > 0 ? `max(2px, ${100 * Math.min(fraction, 1)}%)` : "0";
  return el("div", "bar", filled);
}

// fill shows a first few items, and more on request, so that a large run costs no more than a small one.
function fill(id, items, first, empty, frame, body, draw) {
  const target = document.querySelector(`#${id} > div`);
  if (items.length === 0) return target.replaceChildren(el("p", "dim", search.value.trim() ? "Nothing matches." : empty));
  const more = el("button");
  let shown = 0;
  const extend = n => {
    body.append(...items.slice(shown, shown += n).map(draw));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown >= items.length) more.remove();
  };
  more.onclick = () => extend(500);
  target.replaceChildren(frame, more);
  extend(first);
}

// A heading that starts with # is that of a column of numbers.
function table(id, items, first, empty, headings, cells) {
  const kind = i => headings[i].startsWith("#") ? "number" : "";
  const body = el("tbody");
  const head = el("thead", "", el("tr", "", ...headings.map((h, i) => el("th", kind(i), h.replace("#", "")))));
  fill(id, items, first, empty, el("table", "", head, body), body,
    item => el("tr", "", ...cells(item).map((cell, i) => el("td", kind(i), ...[cell].flat()))));
}

function showFailures(failures) {
  const list = el("div");
  fill("failures", failures, 5, "No class failed to load, link or initialise.", list, list, f => el("div", f.uncaught ? "failure uncaught" : "failure",
    el("p", "", el("strong", f.uncaught ? "bad" : "warn", f.title),
      el("span", "dim", `  ${f.uncaught ? "uncaught" : "caught"}, ${time(f.at)} into the run${f.count > 1 ? `, ${number(f.count)} times` : ""}`)),
    ...[f.reason, ...f.notes ?? []].map(line => el("p", "", line)),
    ...f.fix ? [el("p", "", el("strong", "good", "Fix: "), f.fix)] : []));
}

function showLoaders(classes, searching) {
  const rows = run.loaders.map(l => ({ ...l, children: [], own: 0, all: 0, unloaded: 0 }));
  for (const c of classes) rows[c.loader].own++;
  for (const c of run.classes) {
    rows[c.loader].all++;
    if (c.unloaded) rows[c.loader].unloaded++;
  }
  for (const row of rows.toReversed()) { // Children first, so that a loader with a match keeps its ancestors.
    if (row.parent >= 0 && (row.own || row.children.length || !searching)) rows[row.parent].children.push(row);
  }
  const ordered = [];
  for (const stack = rows.slice(0, 1); stack.length;) {
    const row = stack.pop();
    row.depth = row.parent < 0 ? 0 : rows[row.parent].depth + 1;
    ordered.push(row);
    for (const child of row.children) stack.push(child);
  }
  table("loaders", ordered, 12, "No class was loaded.", ["Loader", "#Shown", "#Defined", "#Unloaded"], row => {
    const label = el("div", "", el("span", "dim", row.depth ? "└ " : ""), name(row.name));
    label.style.paddingLeft = `${Math.min(Math.max(row.depth - 1, 0), 12) * 16}px`;
    return [label, number(row.own), number(row.all), number(row.unloaded)];
  });
}

function showSources(classes, matches) {
  const rows = run.sources.map(s => ({ ...s, used: new Set(), hit: false }));
  for (const c of run.classes) if (!c.name.includes("/") || rows[c.source].total < 0) rows[c.source].used.add(c.name);
  for (const c of classes) rows[c.source].hit = true;
  const shown = rows.filter(s => s.hit || (withJDK.checked || !s.jdk) && s.total >= 0 && matches(s.name));
  table("sources", shown, 12, "The paths are empty.", ["Source", "", "#Used", "#Of"], s => [
    name(s.name),
    s.dead ? el("span", "bad", s.dead) : s.used.size === 0 ? el("span", "warn", s.total ? "unused" : "has no classes") : s.total > 0 ? bar(s.used.size / s.total) : "",
    s.dead ? "" : number(s.used.size), s.dead || s.total < 0 ? "" : number(s.total)]);
}

function showInitialisers(classes) {
  const slowest = classes.filter(c => c.init).sort((a, b) => b.init.own - a.init.own);
  table("initialisers", slowest, 6, "No class was initialised.", ["Class, and what set it off", "#Own time", "#With nested"],
    c => [[name(c.name), dim(c.init.cause)], time(c.init.own), time(c.init.total)]);
}

function showHidden(hidden) {
  const verdict = c => c.wins ? el("span", "good", "won") : c.error ? el("span", "bad", "unreadable") : c.differs ? el("span", "bad", "hidden, differs") : el("span", "dim", "hidden, identical");
  table("hidden", hidden, 6, "No loaded class has a second copy.", ["Class", "Copies, in search order"],
    h => [name(h.class), h.copies.map(c => el("div", "", name(c.source), " ", verdict(c)))]);
}

function showClasses(classes) {
  table("classes", classes, 100, "No class was loaded.", ["#At", "Class", "Loader", "Source", "Thread", "Loaded for", "Initialised for"], c => [
    time(c.at), name(c.name), run.loaders[c.loader].name, run.sources[c.source].name, c.thread,
    wrapping(c.cause), c.init ? wrapping(c.init.cause) : dim("never")]);
}

// The timeline has a lane for each loader, with a tick for each class, then one of initialisers and one of failures.
function showTimeline(classes, failures) {
  const mostLanes = 8, laneHeight = 26, left = 170, axis = 20;
  const used = [...new Set(classes.map(c => c.loader))].sort((a, b) => a - b);
  const laneOf = new Map(used.map((loader, i) => [loader, Math.min(i, mostLanes - 1)]));
  const lanes = used.slice(0, mostLanes).map(loader => ({ label: run.loaders[loader].name, color: "--accent", marks: [] }));
  if (used.length > mostLanes) lanes.at(-1).label = `${number(used.length - mostLanes + 1)} more loaders`;
  for (const c of classes) lanes[laneOf.get(c.loader)].marks.push({ at: c.at, length: 0, text: `${c.name}, loaded for ${c.cause}` });
  lanes.push({ label: "initialisers", color: "--init", marks: classes.filter(c => c.init).map(c => ({ at: c.init.at, length: c.init.total, text: `${c.name} took ${time(c.init.total)}` })) });
  if (failures.length) lanes.push({ label: "failures", color: "--bad", marks: failures.map(f => ({ at: f.at, length: 0, text: f.title })) });

  const canvas = document.querySelector("canvas"), hint = document.querySelector("#timeline .hint");
  const width = canvas.clientWidth, height = lanes.length * laneHeight + axis;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.style.height = `${height}px`;
  const pen = canvas.getContext("2d"), style = getComputedStyle(canvas);
  const ink = color => pen.fillStyle = style.getPropertyValue(color);
  const scale = (width - left - 30) / Math.max(run.duration, 1);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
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
    pen.fillText(visible(lane.label.length > 24 ? "…" + lane.label.slice(-23) : lane.label), 0, i * laneHeight + 17, left - 10);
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

function show() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = text => words.every(word => text.toLowerCase().includes(word));
  const wanted = item => withJDK.checked || !item.jdk;
  const classes = run.classes.filter(c => wanted(c) && matches(`${c.name} ${run.sources[c.source].name} ${run.loaders[c.loader].name}`));
  const failures = run.failures.filter(f => wanted(f) && matches(`${f.class} ${f.title} ${f.reason}`));
  showFailures(failures);
  showTimeline(classes, failures);
  showLoaders(classes, words.length > 0);
  showSources(classes, matches);
  showInitialisers(classes);
  showHidden(run.hidden.filter(h => matches(`${h.class} ${h.copies.map(c => c.source).join(" ")}`)));
  showClasses(classes);
}

document.title = visible(`Class loading in ${run.program}`);
document.getElementById("program").textContent = visible(run.program);
document.getElementById("summary").textContent = visible([
  `${count(run.classes.filter(c => !c.jdk).length, "class", "classes")} of the program's`,
  `${number(run.classes.filter(c => c.jdk).length)} of the JDK's`,
  ...run.omitted ? [`${number(run.omitted)} more left out`] : [],
  count(run.loaders.length, "loader", "loaders"), time(run.duration), run.jdk].join(" · "));

// The address keeps the search, so that a link can point at a class.
const asked = new URLSearchParams(location.hash.slice(1));
search.value = asked.get("q") ?? "";
withJDK.checked = asked.has("jdk");
search.oninput = withJDK.onchange = () => {
  history.replaceState(null, "", "#" + new URLSearchParams({ q: search.value, ...withJDK.checked && { jdk: 1 } }));
  show();
};
window.onresize = matchMedia("(prefers-color-scheme: dark)").onchange = show;
show();
