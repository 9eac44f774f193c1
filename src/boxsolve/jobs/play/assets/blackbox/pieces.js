// A ray's path as a picture, and its outcome in words.

/** The SVG shapes of a ray, in units of one cell, with the centre of a cell at (column, row). */
function rayShapes(port, { outcome, path }) {
  const [down, across] = INWARD[port.side];
  const point = ([row, col]) => [col, row];
  const toward = ([x, y], [x2, y2], share) => [x + (x2 - x) * share, y + (y2 - y) * share];
  // A ray reflected at its port is drawn as a short way in and out again.
  const stub = [port.cell, [port.cell[0] + down * 0.9, port.cell[1] + across * 0.9], port.cell];
  const points = (path.length === 1 ? stub : path).map(point);
  const last = points.length - 1;
  const [end, beforeEnd] = [points[last], points[last - 1]];
  // The ends stop short, so that they hide neither a port's mark nor the atom hit.
  const stop = toward(end, beforeEnd, outcome === "H" ? 0.4 : 0.46);
  const line = [toward(points[0], points[1], 0.46), ...points.slice(1, last), stop];
  const angle = (Math.atan2(end[1] - beforeEnd[1], end[0] - beforeEnd[0]) * 180) / Math.PI;
  const tip = outcome === "H" ? "M0-.17V.17" : "M-.17-.15 0 0-.17.15";
  return ["halo", "beam"].flatMap((layer) => [
    svg("polyline", { class: layer, points: line.join(" ") }),
    svg("path", { class: layer, d: tip, transform: `translate(${stop}) rotate(${angle})` }),
  ]);
}

/** What a ray does, to follow "it". */
function rayWords(outcome) {
  if (outcome === "H") return "hits an atom";
  return outcome === "R" ? "is reflected" : `comes out at ${outcome.name}`;
}

/** What is printed at a port. */
function markWords({ mark, expected }) {
  if (mark === null) return "not fired";
  return { H: "hit", R: "reflection" }[mark] ?? `detour ${mark} to ${expected.name}`;
}
