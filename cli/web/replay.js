// Steps through the positions that content.py worked out.
"use strict";

const AUTOPLAY_MS = 1400;
const REMEMBER_MS = 400;

const game = data;
const last = game.positions.length - 1;
const turns = game.kinds.flatMap((kind, event) => (kind === "turn" ? [event] : []));
const now = { index: 0, view: game.view, mistake: null, timer: null };

function line(event) {
  return game.asSeenBy[now.view]?.[event] ?? game.history[event];
}

function positionOf(event) {
  return game.positions.findIndex((position) => position.events > event);
}

function eventsOf(index) {
  const since = game.positions[index - 1]?.events ?? 0;
  return Array.from({ length: game.positions[index].events - since }, (_, offset) => since + offset);
}

// The words

function drawHistory() {
  const items = game.history.map((_, event) => {
    const item = make("li", "", ...marked(line(event)));
    item.onclick = () => go(positionOf(event));
    return item;
  });
  byId("history").replaceChildren(...items);
}

// One player's view holds nothing from their future.
function markHistory(position) {
  const [list, current] = [byId("history"), eventsOf(now.index)];
  [...list.children].forEach((item, event) => {
    item.className = event >= position.events ? "coming" : current.includes(event) ? "current" : "";
    item.hidden = !line(event).length || (now.view !== null && event >= position.events);
  });
  const latest = [...list.querySelectorAll("li:not(.coming, [hidden])")].pop();
  if (latest) list.scrollTop = latest.offsetTop - list.clientHeight / 2;
}

// What happened in a step. One with nothing to tell keeps the caption before it. A Showdown's hands are left to
// the seats, which name them.
function caption(index) {
  if (index === 0 && last > 0) return ["The cards are dealt. Tap the table or press → to go on."];
  const events = eventsOf(index).filter((event) => line(event).length && game.kinds[event] !== "hand");
  if (!events.length) return index > 0 ? caption(index - 1) : [];
  return events.flatMap((event) => [...marked(line(event)), " "]);
}

function drawNews({ played }) {
  const gloss = played && now.index < last ? [make("span", "quiet", make("bdi", "", played.title), ": ", played.text)] : [];
  const findings = now.index === last ? game.findings.map((text) => make("p", game.doubt ? "bad" : "quiet", text)) : [];
  const mistake = now.mistake?.lines.map((spans) => make("p", "", ...marked(spans)));
  const news = byId("news");
  news.replaceChildren(...(mistake ?? [make("p", "", ...caption(now.index), ...gloss), ...findings]));
  // The box keeps one height, so that the table does too, unless that would leave the words too small.
  news.classList.remove("long");
  shrinkToFit(news, 0.75);
  news.classList.toggle("long", news.scrollHeight > news.clientHeight + 1);
}

function draw() {
  const position = game.positions[now.index];
  drawNews(position);
  const showsHand = (seat) => now.view === null || now.view === seat;
  drawTable(position, { showsHand, handPlaces: position.seats[0].rows.length ? 3.2 : 5, fromAfar: false });
  markHistory(position);
  drawReview();
  byId("turn").textContent = `Turn ${position.turn} of ${turns.length}`;
  byId("slider").value = now.index;
  byId("play").textContent = now.timer ? "Pause" : "Play";
  remember();
}

// The address holds the place, so that a reload comes back to it. Browsers limit how often it may change.
function remember() {
  const write = () => history.replaceState(null, "", `#step=${now.index}&view=${now.view ?? "all"}`);
  clearTimeout(remember.timer);
  const due = (remember.at ?? -Infinity) + REMEMBER_MS - performance.now();
  if (due > 0) {
    remember.timer = setTimeout(remember, due);
  } else {
    remember.at = performance.now();
    write();
  }
}

function recall() {
  const [, index, view] = location.hash.match(/^#step=(\d+)&view=(\d|all)$/) ?? [];
  if (index === undefined) return;
  now.index = Math.min(Number(index), last);
  now.view = view in game.names ? Number(view) : null;
}

// Moving about

function go(index, { autoplay = false, mistake = null } = {}) {
  clearTimeout(now.timer);
  const onward = index === now.index + 1 && index <= last;
  now.index = Math.max(0, Math.min(index, last));
  now.mistake = mistake;
  now.timer = autoplay && now.index < last ? setTimeout(() => go(now.index + 1, { autoplay }), AUTOPLAY_MS) : null;
  moving(onward ? game.positions[index].flights : [], draw);
}

function skipTurn(by) {
  const starts = turns.map(positionOf);
  const found = by > 0 ? starts.find((at) => at > now.index) : starts.filter((at) => at < now.index).pop();
  go(found ?? (by > 0 ? last : 0));
}

function togglePlay() {
  if (now.timer) go(now.index);
  else go(now.index === last ? 0 : now.index + 1, { autoplay: true });
}

function showView(view) {
  now.view = view;
  now.mistake = null;
  byId("view").selectedIndex = view === null ? 0 : view + 1;
  drawHistory();
  draw();
}

function nextView() {
  const next = (now.view ?? -1) + 1;
  showView(next < game.names.length ? next : null);
}

function showTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
}

function toggleTheme() {
  showTheme(!document.documentElement.classList.contains("dark"));
}

const KEYS = new Map([
  ["ArrowLeft", () => go(now.index - 1)],
  ["ArrowRight", () => go(now.index + 1)],
  ["ArrowUp", () => skipTurn(-1)],
  ["ArrowDown", () => skipTurn(1)],
  ["Home", () => go(0)],
  ["End", () => go(last)],
  [" ", togglePlay],
  ["s", nextView],
  ["t", toggleTheme],
]);

// What has the focus keeps the keys that mean something to it. Left and right always step.
function isKeptByFocus({ key, target }) {
  if (key === " ") return target.matches("button, select, summary, #history, #changed");
  const scrolls = ["ArrowUp", "ArrowDown", "Home", "End"].includes(key);
  return scrolls && target.matches("select, input, #history, #changed");
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !KEYS.has(event.key) || isKeptByFocus(event)) return;
  event.preventDefault();
  KEYS.get(event.key)();
}

function onTableTap(event) {
  const table = boxOf(byId("table"));
  go(now.index + (event.clientX < table.x + table.width / 3 ? -1 : 1));
}

function listenToViews() {
  const select = byId("view");
  let byKey = false;
  select.onkeydown = () => (byKey = true);
  select.onpointerdown = () => (byKey = false);
  select.onchange = () => {
    showView(select.selectedIndex ? select.selectedIndex - 1 : null);
    if (!byKey) byId("table").focus({ preventScroll: true }); // The choice is made, so the keys go back to the game.
  };
}

function unfold(event) {
  event.preventDefault();
  const section = byId(event.currentTarget.hash.slice(1));
  section.open = true;
  section.scrollIntoView({ block: "nearest" });
}

function start() {
  const date = new Date(game.date * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });
  const paragraphs = (texts) => texts.map((text) => make("p", "", text));
  byId("title").textContent = game.title;
  byId("players").append(make("span", "who", make("bdi", "", game.players), " · "), date);
  byId("in-force").textContent = game.rules.summary;
  byId("doubt").textContent = game.doubt && `Result in doubt: ${game.doubt}.`;
  byId("changes").hidden = !game.rules.summary;
  byId("changed").append(...drawChanges(game.rules));
  byId("verdict").append(...paragraphs(game.findings));
  byId("rules").append(...paragraphs(game.primer));
  byId("view").append(new Option("All hands"), ...game.names.map((name) => new Option(`As ${name} saw it`)));
  byId("slider").max = last;

  document.onkeydown = onKey;
  window.onresize = draw;
  byId("table").onclick = onTableTap;
  byId("graph").onclick = onGraphTap;
  byId("turn-back").onclick = KEYS.get("ArrowUp");
  byId("back").onclick = KEYS.get("ArrowLeft");
  byId("play").onclick = togglePlay;
  byId("next").onclick = KEYS.get("ArrowRight");
  byId("turn-on").onclick = KEYS.get("ArrowDown");
  byId("theme").onclick = toggleTheme;
  byId("slider").oninput = ({ target }) => go(Number(target.value));
  for (const link of byId("caution").querySelectorAll("a")) link.onclick = unfold;
  listenToViews();

  const darkSystem = matchMedia("(prefers-color-scheme: dark)");
  darkSystem.onchange = () => showTheme(darkSystem.matches);
  showTheme(darkSystem.matches);
  recall();
  showView(now.view);
}

start();
