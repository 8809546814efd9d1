// Fetches the page anew every two seconds, and keeps what the reader has opened, scrolled or selected.
"use strict";

const PERIOD_MILLIS = 2000;
const LIMIT_MILLIS = 30000;

function replace(old, fresh) {
  const keyOf = (details) => details.id || details.className;
  const open = new Set([...old.querySelectorAll("details[open]")].map(keyOf));
  const scrolled = [...old.querySelectorAll(".scrolls")].map((each) => each.scrollLeft);
  const focused = old.contains(document.activeElement) && document.activeElement.getAttribute("href");
  fresh.querySelectorAll("details").forEach((each) => (each.open = open.has(keyOf(each))));
  old.replaceWith(fresh);
  fresh.querySelectorAll(".scrolls").forEach((each, index) => (each.scrollLeft = scrolled[index] ?? 0));
  [...fresh.querySelectorAll("a")].find((each) => each.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  try {
    if (!document.hidden && getSelection().isCollapsed) {
      const answer = await fetch(location.href, { signal: AbortSignal.timeout(LIMIT_MILLIS) });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      replace(document.querySelector("main"), page.querySelector("main"));
      document.title = page.title;
      document.getElementById("stale").hidden = true;
    }
  } catch {
    document.getElementById("stale").hidden = false;
  }
  setTimeout(refresh, PERIOD_MILLIS);
}

setTimeout(refresh, PERIOD_MILLIS);
