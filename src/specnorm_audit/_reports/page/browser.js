// The item browser. Cell text only ever becomes text nodes.
"use strict";
const { settings, items } = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 10;
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en-US");
const form = byId("filters");
let matches = [];
let page = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

// Prefers the quote as whole words, so that "Mali" is not found in "Somali".
function locate(text, quote) {
  const inWord = (at) => /[\p{L}\p{N}]/u.test(text[at] ?? "");
  for (let at = text.indexOf(quote); at >= 0; at = text.indexOf(quote, at + 1)) {
    if (!inWord(at - 1) && !inWord(at + quote.length)) return at;
  }
  return text.indexOf(quote);
}

function highlighted(text, findings) {
  const spans = findings
    .map((finding) => ({ start: locate(text, finding.quote), finding }))
    .filter((span) => span.start >= 0)
    .sort((a, b) => a.start - b.start);
  const nodes = [];
  let reached = 0;
  for (const { start, finding } of spans) {
    const end = start + finding.quote.length;
    if (end <= reached) continue;
    const mark = element("mark", "", text.slice(Math.max(start, reached), end));
    mark.title = finding.rule;
    nodes.push(text.slice(reached, Math.max(start, reached)), mark);
    reached = end;
  }
  return [...nodes, text.slice(reached)];
}

function fields(item, columns, findings) {
  const list = element("dl", "fields");
  for (const column of columns) {
    const here = findings.filter((finding) => finding.column === column);
    const filled = Object.hasOwn(item.cells, column);
    if (!filled && !here.length) continue;
    const text = filled ? highlighted(item.cells[column], here.filter((f) => f.quote)) : [element("em", "", "empty")];
    const value = element("dd", settings.labels.includes(column) ? "label" : "", ...text);
    value.dir = "auto";
    const name = column.split(/(?<=_)/).flatMap((part) => [part, element("wbr")]);
    list.append(element("dt", here.length ? "flagged" : "", ...name), value);
  }
  return list.children.length ? list : null;
}

function reason(finding, item, chosen) {
  const shownInCell = Object.hasOwn(item.cells, finding.column) && item.cells[finding.column].includes(finding.quote);
  return element(
    "li",
    [finding.error ? "failed" : "warned", chosen ? "" : "other"].join(" "),
    element("code", "", finding.rule),
    ` ${finding.message} `,
    finding.quote && !shownInCell && element("mark", "", finding.quote),
    finding.error && element("span", "tag", "fails the gate"),
    !finding.high && element("span", "tag", "low confidence"),
    settings.baseline && finding.new && element("span", "tag", "new"),
    finding.suggested && element("span", "tag", `suggested: ${finding.suggested}`),
  );
}

function card({ item, findings }) {
  const { shared, generic, specific } = settings.layout;
  const placed = new Set([...shared, ...generic, ...specific]);
  const others = [...new Set(findings.map((finding) => finding.column))].filter((name) => name && !placed.has(name));
  const paired = generic.length && specific.length && settings.labels.length > 1;
  const half = (title, columns) => element("div", "half", element("h4", "", title), fields(item, columns, findings));
  const place = `${settings.splits ? `${item.split}, ` : ""}row ${number(item.row)}`;
  const tags = [item.country, item.cohort].filter(Boolean).map((text) => element("span", "tag", text));
  return element(
    "article",
    "panel item",
    element("h3", "", `Item ${item.id} `, element("small", "", place), ...tags),
    element(
      "ul",
      "reasons",
      ...item.findings.map((finding) => reason(finding, item, findings.includes(finding))),
      item.more && element("li", "", `${number(item.more)} more in findings.csv`),
    ),
    fields(item, paired ? [...shared, ...others] : [...shared, ...specific, ...generic, ...others], findings),
    paired && element("div", "halves", half("Generic", generic), half("Specific", specific)),
  );
}

function draw() {
  const pages = Math.ceil(matches.length / PAGE_SIZE);
  const rule = form.elements.rule.value;
  const total = rule ? settings.flagged[rule] : 0;
  byId("count").textContent =
    `${number(matches.length)} ${matches.length === 1 ? "item" : "items"}` +
    (total > matches.length ? ` of the ${number(total)} that ${rule} flagged` : "");
  byId("list").replaceChildren(...matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(card));
  byId("pager").hidden = pages < 2;
  byId("page").textContent = `Page ${number(page + 1)} of ${number(pages)}`;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page >= pages - 1;
}

function filter() {
  const { rule, cohort, country, search, high, fresh } = form.elements;
  const words = search.value.trim().toLowerCase();
  const wanted = (f) => (!rule.value || f.rule === rule.value) && (f.high || !high.checked) && (f.new || !fresh.checked);
  const says = (item) => (item.text ??= [item.id, ...Object.values(item.cells)].join("\n").toLowerCase()).includes(words);
  matches = items
    .filter((item) => (!cohort.value || item.cohort === cohort.value) && (!country.value || item.country === country.value))
    .filter((item) => !words || says(item))
    .map((item) => ({ item, findings: item.findings.filter(wanted), named: item.id.toLowerCase() === words }))
    .filter((match) => match.findings.length)
    .sort((a, b) => b.named - a.named || a.findings[0].rank - b.findings[0].rank);
  page = 0;
  draw();
}

function offer(select, values) {
  const distinct = [...new Set(values)].filter(Boolean).sort((a, b) => a.localeCompare(b, "en"));
  select.append(new Option("All", ""), ...distinct.map((value) => new Option(value, value)));
  select.parentElement.hidden = !distinct.length;
}

function turn(step) {
  page += step;
  draw();
  byId("count").focus({ preventScroll: true });
  byId("items").scrollIntoView();
}

if (form) {
  offer(form.elements.rule, Object.keys(settings.flagged));
  offer(form.elements.cohort, items.map((item) => item.cohort));
  offer(form.elements.country, items.map((item) => item.country));
  form.elements.fresh.parentElement.hidden = !settings.baseline;
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("previous").addEventListener("click", () => turn(-1));
  byId("next").addEventListener("click", () => turn(1));
  for (const link of document.querySelectorAll("[data-rule]")) {
    link.addEventListener("click", () => {
      form.reset();
      form.elements.rule.value = link.dataset.rule;
      filter();
    });
  }
  filter();
}
for (const link of document.querySelectorAll('a[href^="#rule-"]')) {
  link.addEventListener("click", () => (byId(link.hash.slice(1)).open = true));
}
