// The console's behaviour. Every page also works without it, except for charts and live updates.
import { drawCharts } from "./charts.js";
import { problem } from "./live.js";

let lastTicked;

/** Ticks all rows or a shift-clicked range, and puts the count on the buttons. */
function tick(box, range) {
  const list = box.closest("[data-selectable]");
  const rows = [...list.querySelectorAll("input[name=ids]")];
  const ends = [rows.indexOf(lastTicked), rows.indexOf(box)].sort((a, b) => a - b);
  const also = box.name !== "ids" ? rows : range && ends[0] >= 0 ? rows.slice(ends[0], ends[1] + 1) : [];
  also.forEach((row) => (row.checked = box.checked));
  lastTicked = box;
  const count = rows.filter((row) => row.checked).length;
  list.querySelectorAll("[data-count]").forEach((place) => (place.textContent = count));
  const all = list.querySelector("[data-all]");
  all.checked = count === rows.length;
  all.indeterminate = count > 0 && count < rows.length;
}

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-selectable] input[type=checkbox]")) tick(event.target, event.shiftKey);
});

// The second click of a double click may land on the next page, where Resume has taken the place of Pause.
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("main input[type=search]") ?? document.querySelector("input[type=search]");
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (event.key === "/" && search && !typing && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});

// A form that is refused stays as it was typed, with the reason under it.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  const reason = target.querySelector("output");
  if (reason) reason.textContent = detail.successful ? "" : problem(detail.xhr);
});

// The way back from a refusal, which the server does not know.
const back = document.querySelector("[data-back]");
if (back && history.length > 1) {
  back.hidden = false;
  back.addEventListener("click", () => history.back());
}

drawCharts();
