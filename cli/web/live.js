// Follows the frames that frames.py makes. Each is complete, so the latest is all that a page needs to catch up.
"use strict";

const SILENCE_MS = 6000; // The laptop sends something every two seconds.
const RETRY_MS = 1000;
const PAGE_MS = 9000;
const CONFETTI = 60;
// How long each kind of moment stays: while the table still shows it, and at the least.
const MOMENT_MS = { call: [2600, 0], result: [6000, 3000], champion: [Infinity, 8000] };
const LOST = "This page has lost the laptop that shows the table, and is out of date. Trying again…";
const ENDED = "The laptop has stopped showing this table. This is how it last stood.";

const now = { frame: null, drawn: null, feed: null, timer: null, due: false };
const moments = { seen: new Set(), waiting: [], showing: null, since: 0, timer: null };

// Drawing

function say(id, text) {
  const node = byId(id);
  if (node.textContent !== (text ?? "")) node.textContent = text ?? "";
}

// Whether a part of the page has to be drawn again. Drawing it would restart its animation and its scrolling.
function isNew(id, content) {
  const before = byId(id).dataset.json;
  byId(id).dataset.json = JSON.stringify(content);
  return byId(id).dataset.json !== before;
}

function scoreRows(score) {
  return score.map(([name, wins]) => make("li", "", make("bdi", "", name), make("b", "", wins)));
}

function drawPosition({ game, position, score = [] }) {
  const wins = new Map(score);
  const seats = position.seats.map((seat) => ({ ...seat, wins: wins.get(seat.name) }));
  const json = JSON.stringify([position, score, byId("table").clientWidth, byId("table").clientHeight]);
  const before = now.drawn?.game === game ? now.drawn : null;
  if (before?.json === json) return;
  const handPlaces = position.seats[0].rows.length ? 2 : 4;
  const redraw = () => drawTable({ ...position, seats }, { showsHand: () => true, handPlaces, fromAfar: true });
  if (before) moving(position.flights.filter(([event]) => event >= before.events), redraw);
  else redraw();
  now.drawn = { game, json, events: position.events };
}

function drawPlayed(played) {
  const box = byId("played");
  if (!isNew("played", played)) return;
  if (!played) return box.replaceChildren();
  const words = make("div", "words", make("bdi", "title", played.title), make("p", "", played.text));
  if (played.by) words.append(make("p", "quiet", "by ", make("bdi", "", played.by)));
  box.replaceChildren(make("div", "cards", ...played.cards.map((name) => drawCard(name))), words);
}

function drawLobby({ invitation = [], members = [], seats = 0, score = [] }) {
  const wins = new Map(score);
  const named = (name) => make("span", "", make("bdi", "", name), make("span", "wins", wins.get(name) ? ` ★${wins.get(name)}` : ""));
  byId("invitation").replaceChildren(...invitation.map((line) => make("p", "", ...marked(line))));
  const taken = members.map(([name, note]) => make("li", "", named(name), make("small", "", note)));
  const free = Array.from({ length: seats - members.length }, () => make("li", "free", "free seat"));
  byId("members").replaceChildren(...taken, ...free);
  for (const seat of taken) shrinkToFit(seat, 0.25);
}

function draw() {
  now.due = false;
  const { frame } = now;
  const { position, rules } = frame;
  document.title = [frame.title, frame.table].filter(Boolean).join(": ") || "Dealerless";
  document.body.dataset.phase = !position ? "lobby" : frame.between ? "between" : "playing";
  say("title", frame.title ?? "Dealerless");
  say("match", [position?.turn && `Turn ${position.turn}`, frame.match].filter(Boolean).join(" · "));
  say("status", frame.headline);
  say("clock", frame.clock);
  say("stakes", frame.between ? "" : frame.stakes);
  say("alert", frame.alert);
  say("in-force", rules?.summary);
  byId("rules").hidden = !rules?.summary;
  say("next", frame.next);
  shrinkToFit(byId("status"), 0.4);
  byId("score").replaceChildren(...scoreRows(frame.score ?? []));
  byId("lines").replaceChildren(...(frame.lines ?? []).map((line) => make("li", "", ...marked(line))));
  byId("join").replaceChildren(...marked((frame.next && frame.members.length < frame.seats && frame.invitation[0]) || []));
  if (isNew("about", [rules, frame.pitch])) {
    byId("changed").replaceChildren(...(rules ? drawChanges(rules) : []));
    byId("about").replaceChildren(...(rules?.changes.length ? drawChanges(rules) : [frame.pitch ?? ""]));
  }
  drawPlayed(position?.played ?? null);
  drawMoment(moments.showing);
  byId("table").hidden = !position;
  byId("lobby").hidden = Boolean(position);
  if (position) drawPosition(frame);
  else drawLobby(frame);
  shrinkToFit(byId("about"), 0.75);
  shrinkToFit(byId("score"), 0.5);
  if (position?.played) shrinkToFit(byId("played").lastChild);
}

// Nobody can scroll a television, so a long list of rules turns its own pages.
function turnPage() {
  const about = byId("about");
  const atEnd = about.scrollTop + about.clientHeight >= about.scrollHeight - 1;
  about.scrollTop = atEnd ? 0 : about.scrollTop + 0.85 * about.clientHeight;
}

// Frames that come together are drawn once.
function drawSoon() {
  if (now.frame && !now.due) setTimeout(draw);
  now.due = Boolean(now.frame);
}

function drawCode() {
  const dark = data.code.flatMap((row, y) => [...row].map((module, x) => (module === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  byId("code").setAttribute("viewBox", `0 0 ${data.code.length} ${data.code.length}`);
  byId("code").append(svg("path", { d: dark.join("") }));
}

// Moments

function confetti() {
  return Array.from({ length: wantsStillness() ? 0 : CONFETTI }, () => {
    const piece = make("i", "confetti");
    for (const name of ["--x", "--delay", "--hue"]) piece.style.setProperty(name, Math.random());
    return piece;
  });
}

function drawMoment(moment) {
  const box = byId("moment");
  box.hidden = !moment;
  if (!isNew("moment", [moment, innerWidth, innerHeight]) || !moment) return;
  const { key, kind, title, detail, cards = [], doubt = "", score = [] } = moment;
  const heading = make("h2", "", title);
  const rows = make("ol", "score", ...scoreRows(score));
  const parts = [heading, make("p", "", detail), make("div", "cards", ...cards.map((name) => drawCard(name))), rows];
  box.className = box.dataset.key === key ? kind : `${kind} arriving`;
  box.dataset.key = key;
  box.replaceChildren(make("div", "band", ...parts, make("p", "doubt", doubt)), ...(kind === "champion" ? confetti() : []));
  shrinkToFit(heading, 0.15);
  shrinkToFit(rows, 0.5);
}

// Shows each moment once, in turn. One that the next game has overtaken still gets its shortest time, but one that
// its own game has taken back goes at once.
function runMoments() {
  clearTimeout(moments.timer);
  const current = (moment) => now.frame.moments.find(({ key }) => key === moment.key);
  for (;;) {
    if (!moments.showing) [moments.showing, moments.since] = [moments.waiting.shift(), performance.now()];
    if (!moments.showing) break;
    const [longest, shortest] = MOMENT_MS[moments.showing.kind];
    const withdrawn = moments.showing.key.startsWith(`${now.frame.game} `) && !now.frame.between;
    const left = (current(moments.showing) ? longest : withdrawn ? 0 : shortest) - (performance.now() - moments.since);
    if (left > 0) {
      if (left < Infinity) moments.timer = setTimeout(runMoments, left);
      break;
    }
    moments.showing = null;
  }
  drawMoment(moments.showing);
}

function noteMoments(frame) {
  const latest = (moment) => frame.moments.find(({ key }) => key === moment?.key) ?? moment;
  moments.showing = latest(moments.showing);
  moments.waiting = moments.waiting.map(latest);
  const unseen = frame.moments.filter(({ key }) => !moments.seen.has(key));
  // Games that follow each other quickly must not build up a queue.
  if (unseen.length) moments.waiting = [...moments.waiting.slice(-1), ...unseen];
  moments.seen = new Set(frame.moments.map(({ key }) => key));
  runMoments();
}

// The connection

function showTrouble(text) {
  byId("link-lost").hidden = !text;
  say("link-lost", text);
  document.body.classList.toggle("lost", text === LOST);
}

function expectMore() {
  clearTimeout(now.timer);
  now.timer = setTimeout(() => {
    showTrouble(LOST);
    connect();
  }, SILENCE_MS);
}

function onFrame({ data: json }) {
  now.frame = JSON.parse(json);
  expectMore();
  showTrouble(now.frame.ended ? ENDED : "");
  if (now.frame.ended) hangUp();
  drawSoon();
  noteMoments(now.frame);
}

function hangUp() {
  clearTimeout(now.timer);
  now.feed?.close();
}

// A browser's own retries stop at some errors, and never notice a laptop that has simply gone quiet.
function connect() {
  hangUp();
  if (now.frame?.ended) return;
  now.feed = new EventSource(`${location.pathname.replace(/\/+$/, "")}/events`);
  now.feed.onmessage = onFrame;
  now.feed.addEventListener("beat", expectMore);
  now.feed.onerror = () => {
    hangUp();
    showTrouble(LOST);
    now.timer = setTimeout(connect, RETRY_MS);
  };
  expectMore();
}

document.documentElement.classList.add("dark");
document.addEventListener("visibilitychange", () => document.hidden || connect());
window.addEventListener("online", connect);
window.onresize = drawSoon;
setInterval(turnPage, PAGE_MS);
drawCode();
connect();
