// Hints for a box, in the words of `boxsolve.hint`: where to look, what that shows, and the move.

const MOST_PORTS_NAMED = 4;

/** The three nudges for a wrong mark, or else for the next atom. */
function boxHint(play, answer = play.solution) {
  const deduction = new Deduction(play, answer);
  if (deduction.wrong.length) {
    const [place, value] = deduction.wrong[0];
    return mistakeNudges(deduction, deduction.mistake() ?? { place, value, rays: null });
  }
  const step = deduction.nextAtom();
  return step ? stepNudges(deduction, step) : answerNudges(deduction);
}

/** In the classic game: a mark that the rays rule out, a ray to fire, an atom, or the guess. */
function classicHint(play) {
  const deduction = new Deduction(play, play.solution);
  const mistake = deduction.mistake();
  if (mistake) return mistakeNudges(deduction, mistake);
  // Once the results of these are certain, so is the whole table.
  for (const port of play.parRays) {
    if (port.expected !== null) continue;
    const truth = play.outcomeAt(port);
    const accepts = (ray, outcome) => (ray === port ? outcome !== truth : outcome === ray.expected);
    const rays = [...oneEndEach(deduction.rays), port];
    const { fits } = new MarkedGrid(play).search(rays, { ...EVERY_RAY, accepts });
    if (fits !== false) return rayNudges(port, fits);
  }
  if (play.wrong?.length === 0) {
    const texts = ["No more rays are needed.", "Your atoms fit every ray, fired or not."];
    return [...texts, "Press Guess."].map((text) => ({ text }));
  }
  const nudges = boxHint(play, twinWithMarks(play, deduction.rays) ?? play.solution);
  nudges[0].text = `No more rays are needed. ${nudges[0].text}`;
  return nudges;
}

/** A layout that fits the rays and all the marks. In a settled box it is as right as any. */
function twinWithMarks(play, rays) {
  const grid = new MarkedGrid(play);
  for (const [place, value] of marksOn(grid, play)) grid.cells[place] = value;
  const { layout } = grid.search(oneEndEach(rays), EVERY_RAY);
  if (!layout) return null;
  const keys = (value) => [...layout.keys()].filter((place) => layout[place] === value);
  // The atoms that no ray meets may be in any cell that no ray looks at.
  const atoms = [...keys(ATOM), ...keys(UNKNOWN)].slice(0, Math.max(keys(ATOM).length, play.least));
  return new Set(atoms.map((place) => cellKey(grid.cell(place))));
}

function rayNudges(port, isOpen) {
  const open = isOpen
    ? "The layouts that fit the rays so far give different results at a port there."
    : "A port there is one of those that together settle the box.";
  return [
    { text: `Another ray will help. Look along the ${port.side} side.` },
    { text: open },
    { text: `Fire the ray from ${portName(port)}.`, marks: portMarks([port], "look") },
  ];
}

function stepNudges({ grid, play }, { place, rays, failures, counting, cleared, helpers }) {
  const [cell, [ray]] = [grid.cell(place), rays];
  const look = portMarks(rays, "look");
  const shaded = cleared.map((each) => [cellKey(grid.cell(each)), "empty"]);
  const shown = new Map([...portMarks(helpers, "helper"), ...look, ...shaded]);
  const spare = `${counted(play.most - grid.count(ATOM), "atom")} left`;
  let shows, without;
  if (rays.length === 1) {
    const help = `${raysFrom(helpers)} ${helpers.length > 1 ? "help" : "helps"} to clear`;
    shows = [
      `the ray ${must(ray.expected)}`,
      ...(cleared.length ? [`${helpers.length ? help : "that clears"} the shaded cells`] : []),
      `${counting ? `with ${spare}, ` : ""}every route needs an atom in row ${cell[0]}`,
    ];
    without = `it ${would(failures, ray.expected)}`;
  } else {
    const they = rays.length ? "these rays together need" : "the unmarked cells must hold";
    shows = [`with ${spare}, ${they} an atom in row ${cell[0]}`];
    without = rays.length ? "no layout fits them all" : "too few cells would be left";
  }
  return [
    { text: rays.length ? `Look at ${raysFrom(rays)}.` : "Count the atoms.", marks: look },
    { text: sentences(shows), marks: shown },
    {
      text: `Without an atom at ${cellName(cell)} ${without}. Place an atom at ${cellName(cell)}.`,
      marks: new Map([...shown, [cellKey(cell), "move"]]),
    },
  ];
}

/** Where no reason was found in time, the answer is all that there is to go on. */
function answerNudges({ grid, missing }) {
  const cell = grid.cell(missing[0]);
  return [
    { text: `Look at row ${cell[0]}.` },
    { text: "The answer has an atom there that you have not placed. No short reason was found." },
    { text: `Place an atom at ${cellName(cell)}.`, marks: new Map([[cellKey(cell), "move"]]) },
  ];
}

/** `rays` rule the mark out. With none the atom count does, and null is for no reason found. */
function mistakeNudges({ grid, play }, { place, value, rays, failures, counting }) {
  const cell = grid.cell(place);
  const [mark, truth] = value === ATOM ? ["atom", "is empty"] : ["dot", "holds an atom"];
  const look = portMarks(rays ?? [], "look");
  const yours = `with your ${mark} in row ${cell[0]}`;
  const within = counting ? ` and at most ${counted(play.most, "atom")} in all` : "";
  let [where, shows] = [`row ${cell[0]}`, [`the answer does not have your ${mark} there`]];
  if (rays?.length === 0) {
    where = "the atom count";
    shows = [`${yours}, there would be too ${value === ATOM ? "many" : "few"} atoms`];
  } else if (rays?.length === 1) {
    const [{ expected }] = rays;
    where = raysFrom(rays);
    shows = [`the ray ${must(expected)}`, `${yours}${within}, it ${would(failures, expected)}`];
  } else if (rays) {
    [where, shows] = [raysFrom(rays), [`${yours}${within}, no layout fits them all`]];
  }
  return [
    { text: `One of your marks is wrong. Look at ${where}.`, marks: look },
    { text: sentences(shows), marks: look },
    {
      text: `Your mark at ${cellName(cell)} is wrong: that cell ${truth}. Take the ${mark} away.`,
      marks: new Map([...look, [cellKey(cell), "move"]]),
    },
  ];
}

/** With its row or column, so that it cannot be taken for a detour's number. */
const portName = ({ side, number }) => `${side} ${INWARD[side][0] ? "c" : "r"}${number}`;

const portMarks = (ports, mark) => new Map(ports.map((port) => [cellKey(port.cell), mark]));

const sentences = (parts) => parts.map((it) => `${it[0].toUpperCase()}${it.slice(1)}.`).join(" ");

function raysFrom(ports) {
  if (ports.length > MOST_PORTS_NAMED) return `the rays from the ${ports.length} marked ports`;
  return `the ray${ports.length > 1 ? "s" : ""} from ${joined(ports.map(portName))}`;
}

function deed(outcome) {
  return { H: "hit an atom", R: "be reflected" }[outcome] ?? `come out at ${portName(outcome)}`;
}

const must = (expected) => `must ${deed(expected)}`;

/** What a ray would do on the routes that fail, if that is soon said. */
function would(failures, expected) {
  if (failures.length < 1 || failures.length > 2) return `could not ${deed(expected)}`;
  return `would ${joined(failures.map(deed), "or")}`;
}
