// The review's graph and mistakes. A player's view shows that player's alone, since chances hint at cards, and only
// as far as the present position.
"use strict";

const DOT_REACH_PX = 16;

const horizon = () => (now.view === null ? last : now.index);

function reviewed() {
  return game.review.seats
    .filter(({ seat }) => now.view === null || now.view === seat)
    .map((review) => ({
      ...review,
      chances: review.chances.slice(0, horizon() + 1),
      mistakes: review.mistakes.filter(({ position }) => position <= horizon()),
    }));
}

// Places on the graph are percentages, so that it fits any width.
const across = (index) => (100 * index) / Math.max(1, last);
const down = (chance) => 100 - parseInt(chance);

function drawGraph() {
  const rules = ["0%", "50%", "100%"].flatMap((chance) => {
    const y = `${down(chance)}%`;
    return [svg("line", { x2: "100%", y1: y, y2: y }), svg("text", { y, dy: chance === "100%" ? 11 : -3 }, chance)];
  });
  const lines = reviewed().map(({ seat, chances }) => {
    const points = chances.map((chance, index) => `${across(index)},${down(chance)}`).join(" ");
    return svg("polyline", { class: `seat-${seat}`, points });
  });
  const dots = reviewed().flatMap(({ seat, chances, mistakes }) =>
    mistakes.map(({ position }) =>
      svg("circle", { class: `seat-${seat}`, cx: `${across(position)}%`, cy: `${down(chances[position])}%`, r: 4 }),
    ),
  );
  const stretched = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", overflow: "visible" }, ...lines);
  const cursor = svg("line", { id: "cursor", x1: `${across(now.index)}%`, x2: `${across(now.index)}%`, y2: "100%" });
  byId("graph").replaceChildren(...(lines.length ? [...rules, stretched, ...dots, cursor] : []));
}

function showMistake(mistake) {
  go(mistake.position, { mistake });
  document.querySelector("main").scrollIntoView();
}

function drawMistake(seat, mistake) {
  const button = make("button", `seat-${seat}`, ...mistake.lines.map((spans) => make("span", "", ...marked(spans))));
  button.onclick = () => showMistake(mistake);
  return button;
}

function drawAccounts() {
  const whole = horizon() === last;
  const accounts = reviewed().flatMap(({ seat, account, mistakes }) => [
    ...(whole ? [make("p", "", ...marked(account))] : []),
    ...mistakes.map((mistake) => drawMistake(seat, mistake)),
  ]);
  const notes = whole ? game.review.notes : ["In one player's view, the review goes only as far as the game has."];
  const fresh = make("div", "", ...accounts, ...notes.map((note) => make("p", "quiet", note)));
  // Buttons that stay the same are kept, so that the focus stays on them.
  if (fresh.textContent !== byId("accounts").textContent) byId("accounts").replaceChildren(...fresh.children);
  if (!game.review.seats.length) byId("mistakes").open = true;
}

function drawReview() {
  drawGraph();
  drawAccounts();
  const keys = reviewed().map(({ seat, chances }) =>
    make("li", `seat-${seat}`, make("bdi", "", game.names[seat]), ` ${chances[now.index]}`),
  );
  byId("legend").replaceChildren(...keys);
}

function onGraphTap({ clientX, clientY }) {
  const mistakes = reviewed().flatMap((review) => review.mistakes);
  const distances = [...byId("graph").querySelectorAll("circle")]
    .map(boxOf)
    .map(({ x, y, width, height }) => Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY));
  const nearest = Math.min(...distances);
  const graph = boxOf(byId("graph"));
  if (nearest <= DOT_REACH_PX) showMistake(mistakes[distances.indexOf(nearest)]);
  else go(Math.round((last * (clientX - graph.x)) / graph.width));
}
