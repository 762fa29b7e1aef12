"use strict";
// A link to a folded item unfolds it.
function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
  if (target?.hidden) setFilter("");
}

// Paper cannot be clicked, so items print unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));

const filter = document.getElementById("filter");
const rows = [...document.querySelectorAll("#inputs tbody tr")];
// The last cell holds only links, which every row has.
const texts = rows.map((row) =>
  [...row.cells].slice(0, -1).reduce((all, cell) => `${all} ${cell.textContent}`, row.dataset.words)
    .toLowerCase());

function setFilter(text) {
  const words = text.toLowerCase().split(/\s+/);
  if (filter.value !== text) filter.value = text;
  rows.forEach((row, i) => (row.hidden = !words.every((word) => texts[i].includes(word))));
  const count = rows.filter((row) => !row.hidden).length;
  document.getElementById("matches").value = text ? `${count} of ${rows.length}` : "";
  history.replaceState(text, ""); // for Back
}

filter.addEventListener("input", () => setFilter(filter.value));
addEventListener("hashchange", () => setFilter(history.state ?? filter.value));
document.addEventListener("click", (event) => unfold(event.target.hash || ""));
setFilter(history.state ?? "");
unfold(location.hash);
