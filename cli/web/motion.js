// Cards that move from place to place. Nothing moves for someone who has asked for less motion.
"use strict";

const FLIGHT_MS = 450;
const STAGGER_MS = 70;
const MAX_STAGGER_MS = 600;

const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
const boxOf = (node) => node.getBoundingClientRect();

function faceUpCards() {
  const cards = [...byId("table").querySelectorAll(`.card:not([data-card="${BACK}"])`)];
  return new Map(cards.map((card) => [card.dataset.card, card]));
}

// Where a card would lie on a pile, even an empty one.
function pileBox(id) {
  const pile = byId(id)?.querySelector(".cards");
  if (!pile) return null;
  const { x, y, height } = boxOf(pile);
  return { x, y, width: height / CARD_HEIGHT };
}

function slide(card, from, delay) {
  const to = boxOf(card);
  if (!from || Math.hypot(from.x - to.x, from.y - to.y) < 1) return null;
  const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width})`;
  const timing = { duration: FLIGHT_MS, delay, easing: "ease-out", fill: "backwards" };
  return card.animate({ transform: [start, "none"], zIndex: [3, 3] }, timing);
}

// A card that is no part of the new position. It comes to rest on a box, and is then gone.
function ghost(card, from, to, delay) {
  if (!from || !to) return;
  const holder = make("div", "ghost", card);
  holder.style.setProperty("--card", `${to.width}px`);
  const table = boxOf(byId("table"));
  Object.assign(holder.style, { left: `${to.x - table.x}px`, top: `${to.y - table.y}px` });
  card.removeAttribute("data-card");
  holder.setAttribute("aria-hidden", "true");
  byId("table").append(holder);
  const flight = slide(card, from, delay) ?? card.animate({}, FLIGHT_MS + MAX_STAGGER_MS);
  flight.onfinish = () => holder.remove();
}

// Redraws the table. `flights` are the moves that led here: each is [event, card, from, to], as in position.py.
function moving(flights, redraw) {
  if (wantsStillness()) return redraw();
  const before = new Map([...faceUpCards()].map(([name, card]) => [name, { card, box: boxOf(card) }]));
  const ghosts = [...byId("table").querySelectorAll(".ghost")];
  redraw();
  byId("table").append(...ghosts);
  const after = faceUpCards();
  const moved = new Set();
  flights.forEach(([, name, from, to], order) => {
    if (moved.has(name)) return;
    if (name !== BACK) moved.add(name);
    const delay = order * Math.min(STAGGER_MS, MAX_STAGGER_MS / flights.length);
    const start = before.get(name)?.box ?? pileBox(from);
    if (after.has(name)) slide(after.get(name), start, delay);
    else ghost(before.get(name)?.card ?? drawCard(name, true), start, pileBox(to), delay);
  });
  for (const [name, { card, box }] of before) {
    if (moved.has(name)) continue;
    if (after.has(name)) slide(after.get(name), box, 0);
    else if (flights.length) ghost(card, box, box, 0); // It stays under the card that is coming to cover it.
  }
}
