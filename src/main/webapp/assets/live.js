// Refreshes the page while it is in view, and says so when what it shows has gone stale.
import { drawCharts } from "./charts.js";
import { morph } from "./morph.js";

const poller = document.getElementById("poller");
const stale = document.getElementById("stale");
const NOTICE_MILLIS = 4000;
let shownAt = new Date();
let timer;

export const parse = (xhr) => new DOMParser().parseFromString(xhr.responseText, "text/html");

/** Why a request failed, in the server's words if it sent any. */
export function problem(xhr) {
  return parse(xhr).querySelector("[data-problem]")?.textContent ?? "Warren does not answer.";
}

function schedule() {
  clearTimeout(timer);
  const seconds = Number(document.getElementById("page").dataset.refresh);
  if (seconds > 0) timer = setTimeout(refresh, seconds * 1000);
}

function refresh() {
  if (!document.hidden) htmx.trigger(poller, "refresh");
}

function refreshed({ detail: { xhr } }) {
  const fresh = xhr.status === 200 && parse(xhr).getElementById("page");
  if (fresh) {
    const focused = document.activeElement;
    morph(document.getElementById("page"), fresh);
    htmx.process(document.getElementById("page"));
    // A notice tells of the moment of an action, and may no longer be true.
    if (performance.now() > NOTICE_MILLIS) document.getElementById("notice").hidden = true;
    // A row that changed places has lost its focus.
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    document.title = fresh.dataset.title;
    drawCharts();
    shownAt = new Date();
  } else {
    const time = shownAt.toISOString().slice(11, 19);
    stale.firstElementChild.textContent = `Not live: this is how things stood at ${time} UTC. ${problem(xhr)}`;
  }
  // A page that already tells of the outage has nothing on it to go stale.
  stale.hidden = Boolean(fresh || (xhr.status === 503 && document.querySelector("#problem .unreachable")));
  document.body.classList.toggle("is-stale", !stale.hidden);
  schedule();
}

if (poller) {
  poller.addEventListener("htmx:afterRequest", refreshed);
  document.addEventListener("visibilitychange", refresh);
  schedule();
}
