// Steps through the positions that content.py worked out. It knows no rules, and writes text only as text.
"use strict";

const AUTOPLAY_MS = 1400;
const SLIDE_MS = 260;

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const last = game.positions.length - 1;
const now = { index: 0, view: game.view, timer: null };

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function marked(spans) {
  return spans.map(([text, style]) => make("bdi", style, text));
}

function line(event) {
  return game.asSeenBy[now.view]?.[event] ?? game.history[event];
}

function positionOf(event) {
  return game.positions.findIndex((position) => position.events > event);
}

// The table

function drawRow({ label, cards, depth }, position, className = "") {
  const places = cards.map((name) => {
    const place = make("div", "place", name === null ? make("div", "gap") : drawCard(name));
    place.classList.toggle("fresh", position.fresh.includes(name));
    return place;
  });
  const row = make("figure", `row ${className}`, make("div", "cards", ...places), make("figcaption", "", label));
  if (depth) places[0].append(make("span", "depth", depth));
  row.style.setProperty("--count", cards.length);
  return row;
}

function drawSeat({ seat, role, remark, rows, holds, hand }, position) {
  const shown = now.view === null || now.view === seat;
  const cards = (shown && hand) || Array(holds).fill(BACK);
  const label = `${holds} in hand${shown && !hand && holds ? ", secret" : ""}`;
  const heading = make(
    "h3",
    "",
    make("bdi", "name", game.names[seat]),
    make("span", "role", { playing: "to play", won: "wins", left: "left" }[role] ?? ""),
    make("span", "remark", role === "left" ? "" : remark),
  );
  const lying = [...rows.map((row) => drawRow(row, position)), drawRow({ label, cards }, position, "hand")];
  const node = make("article", `seat ${role}`, heading, make("div", "rows", ...lying));
  node.dataset.seat = seat;
  return node;
}

function drawTable(position) {
  const banner = position.banner ? [make("strong", "banner", position.banner)] : [];
  byId("shared").replaceChildren(...position.shared.map((row) => drawRow(row, position)), ...banner);
  byId("seats").replaceChildren(...position.seats.map((seat) => drawSeat(seat, position)));
}

// Redraws, and slides each face-up card from where it was.
function sliding(redraw) {
  const faces = () => [...document.querySelectorAll(`.card:not([data-card="${BACK}"])`)];
  const before = new Map(faces().map((card) => [card.dataset.card, card.getBoundingClientRect()]));
  redraw();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const card of faces()) {
    const [from, to] = [before.get(card.dataset.card), card.getBoundingClientRect()];
    if (!from || (from.x === to.x && from.y === to.y)) continue;
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width})`;
    card.animate({ transform: [start, "none"] }, { duration: SLIDE_MS, easing: "ease-out" });
  }
}

// The words

function drawHistory() {
  const items = game.history.map((_, event) => {
    const item = make("li", "", ...marked(line(event)));
    item.hidden = !line(event).length;
    item.onclick = () => go(positionOf(event));
    return item;
  });
  byId("history").replaceChildren(...items);
}

function drawNews(position) {
  const since = game.positions[now.index - 1]?.events ?? 0;
  const list = byId("history");
  const news = [];
  [...list.children].forEach((item, event) => {
    item.className = event >= position.events ? "coming" : event >= since ? "current" : "";
    if (item.className !== "current" || item.hidden) return;
    list.scrollTop = item.offsetTop - list.clientHeight / 2;
    if (!game.turns.includes(event)) news.push(...marked(line(event)), " ");
  });
  const opening = ["The cards are dealt. Tap the table or press → to go on."];
  const gloss = make("span", "quiet", ...marked(position.gloss));
  const fault = now.index === last && !game.sound ? [" ", make("strong", "bad", game.verdict)] : [];
  byId("news").replaceChildren(...(now.index === 0 && last > 0 ? opening : news), gloss, ...fault);
  byId("news").scrollTop = now.index === last ? byId("news").scrollHeight : 0; // The result comes last.
}

function draw() {
  const position = game.positions[now.index];
  drawTable(position);
  drawNews(position);
  drawChances();
  byId("turn").textContent = `Turn ${position.turn} of ${game.turns.length}`;
  byId("slider").value = now.index;
  byId("play").textContent = now.timer ? "Pause" : "Play";
}

// Moving about

function go(index, autoplay = false) {
  clearTimeout(now.timer);
  now.index = Math.max(0, Math.min(index, last));
  now.timer = autoplay && now.index < last ? setTimeout(() => go(now.index + 1, true), AUTOPLAY_MS) : null;
  sliding(draw);
}

function skipTurn(by) {
  const starts = game.turns.map(positionOf);
  const found = by > 0 ? starts.find((at) => at > now.index) : starts.findLast((at) => at < now.index);
  go(found ?? (by > 0 ? last : 0));
}

function togglePlay() {
  if (now.timer) go(now.index);
  else go(now.index === last ? 0 : now.index + 1, true);
}

function showView(view) {
  now.view = view;
  byId("view").selectedIndex = view === null ? 0 : view + 1;
  drawHistory();
  drawReview();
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

const KEYS = {
  ArrowLeft: () => go(now.index - 1),
  ArrowRight: () => go(now.index + 1),
  ArrowUp: () => skipTurn(-1),
  ArrowDown: () => skipTurn(1),
  Home: () => go(0),
  End: () => go(last),
  " ": togglePlay,
  s: nextView,
  t: toggleTheme,
};

function onKey(event) {
  const inUse = event.target.matches(event.key === " " ? "select, summary" : "select");
  if (inUse || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
}

function onTableTap(event) {
  const table = byId("table").getBoundingClientRect();
  go(now.index + (event.clientX < table.x + table.width / 3 ? -1 : 1));
}

function start() {
  const date = new Date(game.date * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });
  byId("title").textContent = game.title;
  byId("players").append(make("bdi", "", game.players), ` · ${date}`);
  byId("verdict").textContent = game.verdict;
  if (!game.sound) byId("caution").append(" ", make("strong", "bad", game.verdict));
  byId("rules").append(...game.rules.map((paragraph) => make("p", "", paragraph)));
  byId("view").append(new Option("All hands"), ...game.names.map((name) => new Option(`As ${name} saw it`)));
  byId("slider").max = last;
  byId("table").dataset.seats = game.names.length > 4 ? "many" : game.names.length > 2 ? "some" : "two";

  document.onkeydown = onKey;
  byId("table").onclick = onTableTap;
  byId("graph").onclick = onGraphTap;
  byId("turn-back").onclick = KEYS.ArrowUp;
  byId("back").onclick = KEYS.ArrowLeft;
  byId("play").onclick = togglePlay;
  byId("next").onclick = KEYS.ArrowRight;
  byId("turn-on").onclick = KEYS.ArrowDown;
  byId("theme").onclick = toggleTheme;
  byId("slider").oninput = ({ target }) => go(Number(target.value));
  byId("view").onchange = ({ target }) => showView(target.selectedIndex ? target.selectedIndex - 1 : null);
  byId("caution").querySelector("a").onclick = () => (byId("proof").open = true);

  const darkSystem = matchMedia("(prefers-color-scheme: dark)");
  darkSystem.onchange = () => showTheme(darkSystem.matches);
  showTheme(darkSystem.matches);
  showView(now.view);
}

start();
