// Draws a card from its name, such as "Th", "RJ", or "??" for a back. The shapes are in page.html.
"use strict";

const BACK = "??";
const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

// A card is 100 by 140. For each rank: the heights of the pips in the two side columns, and in the middle one.
const PIPS = {
  2: [[], [32, 108]],
  3: [[], [32, 70, 108]],
  4: [[32, 108], []],
  5: [[32, 108], [70]],
  6: [[32, 70, 108], []],
  7: [[32, 70, 108], [51]],
  8: [[32, 70, 108], [51, 89]],
  9: [[32, 57, 83, 108], [70]],
  T: [[32, 57, 83, 108], [44, 96]],
};
const UPSIDE_DOWN = "rotate(180 50 70)";

function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function pip(suit, x, y, size) {
  const transform = `translate(${x} ${y}) scale(${size / 100}) rotate(${y > 70 ? 180 : 0})`;
  return svg("use", { href: `#suit-${suit}`, transform });
}

function bothWays(draw) {
  return [svg("g", {}, ...draw()), svg("g", { transform: UPSIDE_DOWN }, ...draw())];
}

function corner(rank, suit) {
  const fit = rank === "T" ? { textLength: 22, lengthAdjust: "spacingAndGlyphs" } : {};
  return [svg("text", { x: 14, y: 26, ...fit }, rank === "T" ? "10" : rank), pip(suit, 14, 39, 16)];
}

function middle(rank, suit) {
  if (rank === "A") return [pip(suit, 50, 70, 50)];
  if (rank in PIPS) {
    const [sides, centre] = PIPS[rank];
    const places = [...sides.flatMap((y) => [[35, y], [65, y]]), ...centre.map((y) => [50, y])];
    return places.map(([x, y]) => pip(suit, x, y, 18));
  }
  const frame = svg("rect", { class: "frame", x: 26, y: 16, width: 48, height: 108, rx: 2 });
  return [frame, ...bothWays(() => [svg("use", { href: `#figure-${rank}` })])];
}

// For a card that is small or far away: a large rank, and one large suit.
function bold(rank, suit) {
  const fit = rank === "T" ? { textLength: 62, lengthAdjust: "spacingAndGlyphs" } : {};
  const index = svg("text", { class: "bold", x: 5, y: 52, ...fit }, rank === "T" ? "10" : rank);
  const upright = (x, y, size) => svg("use", { href: `#suit-${suit}`, transform: `translate(${x} ${y}) scale(${size / 100})` });
  return [index, upright(21, 76, 30), upright(63, 103, 60)];
}

function face(name, isBold) {
  if (name === BACK) {
    const lattice = svg("rect", { x: 6, y: 6, width: 88, height: 128, rx: 5, fill: "url(#lattice)" });
    return { label: "a hidden card", red: false, parts: [lattice] };
  }
  const [rank, suit] = name;
  if (suit === "J") {
    const parts = [
      ...bothWays(() => [pip("star", 15, 17, 23)]),
      svg("use", { href: "#figure-joker", transform: "translate(-25 -4) scale(1.5)" }),
      svg("text", { class: "word", x: 46, y: 118 }, "JOKER"),
    ];
    return { label: `${rank === "R" ? "red" : "black"} joker`, red: rank === "R", parts };
  }
  const parts = isBold ? bold(rank, suit) : [...bothWays(() => corner(rank, suit)), ...middle(rank, suit)];
  return { label: `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`, red: "dh".includes(suit), parts };
}

function drawCard(name, isBold = false) {
  const { label, red, parts } = face(name, isBold);
  const blank = svg("rect", { class: "blank", x: 0.5, y: 0.5, width: 99, height: 139, rx: 8 });
  const about = { class: red ? "card red" : "card", role: "img", "aria-label": label, "data-card": name };
  return svg("svg", { viewBox: "0 0 100 140", ...about }, blank, ...parts);
}
