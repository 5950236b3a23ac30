// The review's graph and mistakes. A player's view shows that player's alone, since chances hint at cards.
"use strict";

function reviewed() {
  return game.review.seats.filter(({ seat }) => now.view === null || now.view === seat);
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
  const cursor = svg("line", { id: "cursor", y2: "100%" });
  byId("graph").replaceChildren(...(lines.length ? [...rules, stretched, ...dots, cursor] : []));
}

function drawMistake(seat, { position, lines }) {
  const button = make("button", `seat-${seat}`, ...lines.map((spans) => make("span", "", ...marked(spans))));
  button.onclick = () => {
    go(position);
    byId("table").scrollIntoView({ block: "nearest" });
  };
  return button;
}

function drawReview() {
  drawGraph();
  const accounts = reviewed().flatMap(({ seat, account, mistakes }) => [
    make("p", "", ...marked(account)),
    ...mistakes.map((mistake) => drawMistake(seat, mistake)),
  ]);
  byId("accounts").replaceChildren(...accounts, ...game.review.notes.map((note) => make("p", "quiet", note)));
  if (!accounts.length) byId("mistakes").open = true;
}

function drawChances() {
  for (const end of ["x1", "x2"]) byId("cursor")?.setAttribute(end, `${across(now.index)}%`);
  const keys = reviewed().map(({ seat, chances }) =>
    make("li", `seat-${seat}`, make("bdi", "", game.names[seat]), ` ${chances[now.index]}`),
  );
  byId("legend").replaceChildren(...keys);
}

function onGraphTap(event) {
  const graph = byId("graph").getBoundingClientRect();
  go(Math.round((last * (event.clientX - graph.x)) / graph.width));
}
