"use strict";

const byId = (id) => document.getElementById(id);
const body = byId("matrix").tBodies[0];
const headers = [...byId("matrix").tHead.rows[0].cells];
const rows = [...body.rows]; // in the gradebook's order, which data-row counts
const dialog = document.querySelector("dialog");
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

// Decomposing lets "jose" find José, and half-typed Hangul find its syllable.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const searchable = rows.map((row) => folded(row.dataset.search));
let failing = null; // the numbers of the rows that fail the chosen test
let opened = null; // the row and column that the dialog shows

function filter() {
  const words = folded(byId("search").value).split(/\s+/);
  const verdict = byId("verdict").value;
  const problem = byId("problem").value;
  const cell = `[data-verdict="${verdict}"]` + (problem && `[data-column="${problem}"]`);
  rows.forEach((row, number) => {
    row.hidden = !(
      words.every((word) => searchable[number].includes(word)) &&
      (!verdict || row.querySelector(cell)) &&
      (!failing || failing.has(number))
    );
  });
  const shown = rows.filter((row) => !row.hidden).length;
  byId("shown").textContent = shown;
  byId("nobody").hidden = shown > 0;
  byId("failing").hidden = !failing;
}

function showFailing(button) {
  failing = new Set(button.dataset.failing.split(" ").map(Number));
  byId("search").value = byId("verdict").value = "";
  byId("failing").querySelector("b").textContent = button.textContent;
  filter();
  byId("students").scrollIntoView();
  byId("failing").focus();
}

function compare(a, b) {
  if (!("score" in a.dataset)) return collator.compare(a.textContent, b.textContent);
  const score = (cell) => (cell.dataset.score === "" ? -Number.MAX_VALUE : +cell.dataset.score);
  return score(a) - score(b) || collator.compare(a.dataset.verdict, b.dataset.verdict);
}

function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const column = header.cellIndex;
  headers.forEach((each) => each.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const sorted = [...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
  body.replaceChildren(...sorted);
}

function neighbour(row, step) {
  const shown = [...body.rows].filter((each) => !each.hidden || each === row);
  return shown[shown.indexOf(row) + step];
}

function openStudent(row, column) {
  const pane = byId("student");
  opened = { row, column };
  pane.innerHTML = byId(`student-${row.dataset.row}`).text; // escaped when it was written
  byId("previous").disabled = !neighbour(row, -1);
  byId("next").disabled = !neighbour(row, 1);
  if (!dialog.open) dialog.showModal();
  if (!dialog.contains(document.activeElement) || document.activeElement.disabled) pane.focus();
  pane.scrollTop = 0;
  if (column > 0) pane.querySelectorAll("section")[column].scrollIntoView();
}

function turn(step) {
  const row = neighbour(opened.row, step);
  if (row) openStudent(row, opened.column);
}

byId("search").addEventListener("input", filter);
byId("verdict").addEventListener("change", filter);
byId("problem").addEventListener("change", filter);
byId("failing").addEventListener("click", () => {
  failing = null;
  filter();
  byId("search").focus();
});
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
byId("close").addEventListener("click", () => dialog.close());
headers.forEach((header) => header.addEventListener("click", () => sortBy(header)));

// Only a press that starts on the backdrop closes it, not a selection dragged out to there.
dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
dialog.addEventListener("close", () => {
  if (body.contains(document.activeElement)) opened.row.querySelector("button").focus();
});

document.addEventListener("click", ({ target }) => {
  const holder = target.closest("[data-row]");
  if (target.dataset.failing) showFailing(target);
  if (holder) openStudent(rows[holder.dataset.row], target.closest("[data-column]")?.dataset.column);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (dialog.open) {
    // By position, so that the keys work while the keyboard types Hangul.
    const step = { KeyK: -1, KeyJ: 1 }[event.code];
    if (step) turn(step);
    return;
  }
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step && body.contains(event.target)) {
    event.preventDefault();
    neighbour(event.target.closest("tr"), step)?.querySelector("button").focus();
  } else if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").select();
    byId("search").focus();
  }
});
