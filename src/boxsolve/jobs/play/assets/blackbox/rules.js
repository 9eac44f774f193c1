// The rules of Black Box. A box is its JSON, and atoms are a set of `cellKey`s.

const INWARD = { top: [1, 0], right: [0, -1], bottom: [-1, 0], left: [0, 1] };

const cellKey = ([row, col]) => `${row},${col}`;

const cellOfKey = (key) => key.split(",").map(Number);

const isDetour = (port) => typeof port.mark === "number";

/**
 * Every port, by the key of its cell just outside the box. `mark` is what is printed at it, and
 * `expected` is "H", "R", the port at a detour's other end, or null where no ray was fired.
 */
function portsOf(box) {
  const cellOf = {
    top: (number) => [0, number],
    right: (number) => [number, box.cols + 1],
    bottom: (number) => [box.rows + 1, number],
    left: (number) => [number, 0],
  };
  const reflectionFirst = box.rules?.reflection_first === true;
  const ports = Object.keys(INWARD).flatMap((side) =>
    box[side].map((mark, place) => {
      const number = place + 1;
      // "left 5" could be taken for the port that is printed 5.
      const name = `${side} ${INWARD[side][0] ? "c" : "r"}${number}`;
      return { side, number, mark, cell: cellOf[side](number), name, reflectionFirst };
    }),
  );
  for (const port of ports) {
    const isTwin = (other) => other !== port && other.mark === port.mark;
    port.expected = isDetour(port) ? ports.find(isTwin) : port.mark;
  }
  return new Map(ports.map((port) => [cellKey(port.cell), port]));
}

/** Follow a ray. The path runs from the port's cell to the atom hit or the port left by. */
function fireRay(ports, atoms, port) {
  let [row, col] = port.cell;
  let [down, across] = INWARD[port.side];
  const path = [port.cell];
  for (;;) {
    const ahead = [row + down, col + across];
    const onLeft = atoms.has(cellKey([ahead[0] - across, ahead[1] + down]));
    const onRight = atoms.has(cellKey([ahead[0] + across, ahead[1] - down]));
    const turnedAway = path.length === 1 && (onLeft || onRight);
    if (turnedAway && port.reflectionFirst) return { outcome: "R", path };
    if (atoms.has(cellKey(ahead))) return { outcome: "H", path: [...path, ahead] };
    if (!onLeft && !onRight) {
      [row, col] = ahead;
      path.push(ahead);
      const exit = ports.get(cellKey(ahead));
      if (exit) return { outcome: exit === port ? "R" : exit, path };
    } else if (turnedAway) return { outcome: "R", path };
    else if (onLeft && onRight) [down, across] = [-down, -across];
    else if (onLeft) [down, across] = [across, -down];
    else [down, across] = [-across, down];
  }
}

/** The fired ports whose result these atoms do not give. */
function wrongPorts(ports, atoms) {
  return [...ports.values()].filter(
    (port) => port.expected !== null && fireRay(ports, atoms, port).outcome !== port.expected,
  );
}
