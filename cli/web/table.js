// Draws a position that position.py worked out, as large as its room allows. It knows no rules, and writes
// text only as text.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// A copy that a browser has saved holds what was drawn, so the frame is always made afresh. Defining the element
// is what shows it: unlike a class, that is not saved, so a copy that runs no script still shows #still.
document.querySelector("game-page").replaceChildren(byId("frame").content.cloneNode(true));
customElements.define("game-page", class extends HTMLElement {});

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function marked(spans) {
  return spans.map(([text, style]) => make("bdi", style, text));
}

function drawChanges({ changes }) {
  return changes.map(([heading, text]) => make("p", "", make("bdi", "strong", heading), ": ", text));
}

// Makes text smaller until it fits its box, and says whether it does. Cutting it short could make two names alike.
function shrinkToFit(node, smallest = 0.6) {
  node.style.fontSize = "";
  const full = parseFloat(getComputedStyle(node).fontSize);
  const spills = () => node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1;
  for (let part = 0.95; part >= smallest - 0.001 && spills(); part -= 0.05) node.style.fontSize = `${full * part}px`;
  return !spills();
}

// A word is broken across lines only if it would otherwise be too small to read.
function fitHeading(heading) {
  if (shrinkToFit(heading, 0.6)) return;
  heading.classList.add("crowded");
  shrinkToFit(heading, 0.3);
}

// Sizes. Those named here are in ems, and page.css uses the same.

const CARD_HEIGHT = 1.4;
const CARD_STEP = 1.07;
const HAND_GAP = 0.25;
const HEADING_EM = 1.5;
const LABEL_EM = 1.15;
const NAME_EM = 6.5;
const SEAT_MARGIN_EM = 0.85;
const SMALLEST_FINE_CARD_PX = 64;

// The sizes of the cards, if the seats stand in so many columns and have this shape. A seat's name is "above" its
// cards or "beside" them; "stacked" also puts the hand on a line of its own.
function arrangement(position, handPlaces, columns, shape, labelled) {
  const table = byId("table");
  const em = parseFloat(getComputedStyle(table).fontSize);
  const [width, height] = [table.clientWidth - em, table.clientHeight - em];
  const rows = Math.ceil(position.seats.length / columns);
  const lying = position.seats[0].rows[0]?.places ?? 0;
  const lines = shape === "stacked" && lying ? 2 : 1;
  const across = lines === 2 ? Math.max(lying, handPlaces) : lying + handPlaces + (lying && HAND_GAP);
  const sharedRatio = lying ? 1.2 : 1.5;
  const sharedAcross = position.shared.reduce((sum, row) => sum + row.places * CARD_STEP + 0.14, 0);

  const words = (shape === "beside" ? 0 : HEADING_EM) + SEAT_MARGIN_EM + (labelled ? lines * LABEL_EM : 0);
  const forCards = (height - em * (rows * words + LABEL_EM + 0.4)) / CARD_HEIGHT;
  const widest = (width / columns - em * (1.4 + (shape === "beside" ? NAME_EM : 0))) / (across * CARD_STEP);
  const sharedWidest = width / sharedAcross;
  const tallest = Math.max(forCards / (rows * lines + sharedRatio), (forCards - sharedWidest) / (rows * lines));
  const card = Math.min(widest, tallest, sharedWidest * 1.25);
  const shared = Math.min(sharedWidest, forCards - rows * lines * card, card * 1.8);
  return { columns, rows, shape, labelled, card, shared, em };
}

function layOut(position, handPlaces) {
  const seats = position.seats.length;
  const best = (labelled) =>
    [1, 2, 3, 4]
      .filter((columns) => columns <= seats)
      .flatMap((columns) => ["above", "beside", "stacked"].map((shape) => [columns, shape]))
      .map(([columns, shape]) => arrangement(position, handPlaces, columns, shape, labelled))
      // The earlier arrangements are the plainer ones, so a later one must be clearly better.
      .reduce((plainer, other) => (other.card > plainer.card * 1.12 ? other : plainer));
  const [roomy, tight] = [best(true), best(false)];
  const layout = roomy.card > 3.6 * roomy.em && roomy.card > 0.85 * tight.card ? roomy : tight;
  const table = byId("table");
  table.dataset.shape = layout.shape;
  table.classList.toggle("labelled", layout.labelled);
  table.style.setProperty("--columns", layout.columns);
  table.style.setProperty("--middle", Math.floor(layout.rows / 2) + 1);
  table.style.setProperty("--seat-card", `${Math.floor(layout.card)}px`);
  table.style.setProperty("--card", `${Math.floor(layout.shared)}px`);
  return layout;
}

// Drawing

function drawRow({ label, cards, places, depth, id }, position, isBold) {
  const spots = cards.map((name) => {
    const spot = make("div", "place", name === null ? make("div", "gap") : drawCard(name, isBold));
    spot.classList.toggle("lit", position.lit.includes(name));
    return spot;
  });
  if (depth) spots[0].append(make("span", "depth", depth));
  const row = make("figure", "row", make("div", "cards", ...spots), make("figcaption", "", label));
  row.style.setProperty("--places", places);
  row.classList.toggle("bare", !id && places === 1 && cards[0] === null);
  if (id) row.id = id;
  return row;
}

function drawSeat({ seat, name, role, note, remark, rows, holds, hand, wins }, position, showsHand, isBold) {
  const open = showsHand(seat) && hand;
  const cards = open || Array(holds).fill(BACK);
  const held = { label: `${holds} in hand`, cards, places: 1, depth: open ? 0 : holds, id: `hand-${seat}` };
  const heading = make(
    "h3",
    "",
    make("bdi", "name", name),
    make("span", "wins", wins ? `★${wins}` : ""),
    make("span", "role", role[1]),
    make("span", "note", note),
    make("span", "remark", remark),
  );
  const lying = [...rows, held].map((row) => drawRow(row, position, isBold));
  lying[rows.length].classList.add("hand", open ? "open" : "closed");
  const node = make("article", `seat ${role[0]}`, heading, make("div", "rows", ...lying));
  node.dataset.seat = seat;
  return node;
}

// `handPlaces` is how many cards wide a hand should be. With `fromAfar`, all cards have their bold faces.
function drawTable(position, { showsHand, handPlaces, fromAfar }) {
  const layout = layOut(position, handPlaces);
  const isBold = (width) => fromAfar || width < SMALLEST_FINE_CARD_PX;
  const shared = make("div", "", ...position.shared.map((row) => drawRow(row, position, isBold(layout.shared))));
  shared.id = "shared";
  if (position.banner) shared.children[1].lastChild.prepend(make("strong", "banner", position.banner));
  const seats = position.seats.map((seat) => drawSeat(seat, position, showsHand, isBold(layout.card)));
  // Each seat spans two tracks, so that a last row that is not full can be centred.
  const spare = layout.rows * layout.columns - seats.length;
  seats[(layout.rows - 1) * layout.columns].style.gridColumnStart = spare + 1;
  byId("table").classList.toggle("special", Boolean(position.banner));
  byId("table").replaceChildren(shared, ...seats);
  for (const seat of seats) fitHeading(seat.firstChild);
}
