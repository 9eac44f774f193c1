// Hints for a box, in the words of `boxsolve.hint`: where to look, what that shows, and the move.

const MOST_RAYS_NAMED = 2;
const MOST_PORTS_NAMED = 6;
const MOST_EXITS_NAMED = 3;
const FROM_THE_ANSWER = "No short proof was found, so this hint is taken from the answer.";

/** The three nudges for a wrong mark, or else for the next atom. */
function boxHint(play, answer = play.solution) {
  const deduction = new Deduction(play, answer);
  if (deduction.wrong.length) {
    const [place, value] = deduction.wrong[0];
    return mistakeNudges(deduction, deduction.mistake() ?? { place, value, rays: null });
  }
  return stepNudges(deduction, deduction.nextAtom() ?? unprovedStep(deduction));
}

/** Where no reason is found in time: the atom that an unexplained ray meets soonest. */
function unprovedStep(deduction) {
  const { missing, rays, play } = deduction;
  const meetings = rays.filter((ray) => isUnexplained(play, ray)).flatMap((ray) =>
    deduction.looks(ray).flatMap((look, turn) =>
      look.filter((place) => missing.includes(place)).map((place) => ({ place, ray, turn })),
    ),
  );
  meetings.sort((one, other) => one.turn - other.turn);
  const met = meetings.find(({ place, ray }) => deduction.affects(place, ray));
  const [place, named] = met ? [met.place, [met.ray]] : [missing[0], []];
  return { place, rays: named, cleared: [], helpers: [], unproved: true };
}

const isUnexplained = (play, ray) => fireRay(play.ports, play.atoms, ray).outcome !== ray.expected;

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
    const { fits } = new MarkedGrid(play).search(rays, { ...LONG_SEARCH, accepts });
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
  const { layout } = grid.search(oneEndEach(rays), LONG_SEARCH);
  if (!layout) return null;
  const keys = (value) => [...layout.keys()].filter((place) => layout[place] === value);
  // The atoms that no ray meets may be in any cell that no ray looks at.
  const atoms = [...keys(ATOM), ...keys(UNKNOWN)].slice(0, Math.max(keys(ATOM).length, play.least));
  return new Set(atoms.map((place) => cellKey(grid.cell(place))));
}

function rayNudges(port, isOpen) {
  const press = cellKey(port.cell);
  const open = isOpen
    ? "The layouts that fit the rays so far give different results at a port there."
    : "A port there is one of those that together settle the box.";
  return [
    { text: `Another ray will help. Look along the ${port.side} side.` },
    { text: open },
    { text: `Fire the ray from ${port.name}.`, marks: portMarks([port], "look"), press },
  ];
}

/** Only rays that the atom affects are named. The rest of the proof's are only marked. */
function stepNudges(deduction, { place, rays, cleared, helpers, unproved }) {
  const { grid, play } = deduction;
  const [cell, proof] = [grid.cell(place), [...rays, ...helpers]];
  const isAffected = (ray) => deduction.affects(place, ray);
  const affected = [...proof, ...deduction.rays].filter(isAffected);
  const focus = affected.find((ray) => isUnexplained(play, ray)) ?? affected[0];
  const others = proof.filter((ray) => ray !== focus && ray !== focus?.expected);
  const named = others.filter(isAffected);
  const look = portMarks(others, "helper");
  let where = "Count your atoms.";
  let fault = "The count needs an atom that changes no ray's result.";
  if (focus) {
    look.set(cellKey(focus.cell), "look");
    where = `Look at ${rayName(focus)}${named.length ? `, with ${rayNames(named)}` : ""}.`;
    fault = `The ${duty(focus)}, but ${shortfall(deduction, place, focus)}.`;
  }
  if (named.length < others.length) where += " The marked ports rule out other places.";
  // The line across the ray's way in tells the player more than the line along it.
  const line = focus && INWARD[focus.side][1] ? `column ${cell[1]}` : `row ${cell[0]}`;
  const which = play.atoms.size + 1 === play.most ? "The last" : "A missing";
  const press = cellKey(cell);
  const shaded = new Map([...look, ...cleared.map((at) => [cellKey(grid.cell(at)), "empty"])]);
  const empty = cleared.length ? "The shaded cells are empty, so put" : "Put";
  const nudges = [
    { text: where, marks: look },
    { text: `${fault} ${which} atom lies in ${line}.`, marks: look },
    { text: `${empty} an atom at ${cellName(cell)}.`, marks: shaded.set(press, "move"), press },
  ];
  return unproved ? fromTheAnswer(nudges) : nudges;
}

/** What a ray does for want of an atom, to follow "but". */
function shortfall(deduction, place, ray) {
  const { play } = deduction;
  if (!isUnexplained(play, ray)) {
    const outcome = deduction.outcomeWithout(place, ray);
    return `once the other atoms are in place it would ${deed(outcome)}`;
  }
  const alone = play.atoms.size ? "with only the atoms so far" : "in an empty box";
  return `${alone} it would ${deed(fireRay(play.ports, play.atoms, ray).outcome)}`;
}

function fromTheAnswer(nudges) {
  for (const nudge of [nudges[0], nudges[2]]) nudge.text += ` ${FROM_THE_ANSWER}`;
  return nudges;
}

/** `rays` rule the mark out. With none the atom count does, and null is for no reason found. */
function mistakeNudges({ grid, play, wrong }, { place, value, rays, failures, count }) {
  const [cell, isAtom] = [grid.cell(place), value === ATOM];
  const against = rays ? rayNames(rays) || "the number of atoms" : "the rays";
  const suppose = `Suppose ${isAtom ? "an atom there" : "it empty"}`;
  const most = `at most ${counted(play.most, "atom")}`;
  const within = { none: "", most: `, and ${most} in all`, both: ", and the right number of atoms" };
  let reason = rays ? `${suppose}: no layout then fits ${against}.` : "";
  if (rays?.length === 0) {
    reason = isAtom ? `The box has ${most}.` : "Too few cells would be left for the atoms.";
  } else if (rays?.length === 1 && failures.length) {
    reason = `${suppose}${within[count]}: the ${duty(rays[0])}, but it ${fate(failures)}.`;
  }
  const [marks, press] = [portMarks(rays ?? [], "look"), cellKey(cell)];
  // Any other wrong mark of a classic game is for the player's rays to show up.
  const some = wrong.length > 1 && !play.parRays ? "Some marks are" : "A mark is";
  const kind = isAtom ? "One of your atoms" : "A cell that you marked empty";
  const truth = `that cell ${isAtom ? "is empty" : "holds an atom"}`;
  const nudges = [
    { text: `${some} wrong. Check yours against ${against}.`, marks },
    { text: `${kind} in row ${cell[0]} does not fit ${against}.`, marks },
    {
      text: `Your mark at ${cellName(cell)} is wrong: ${truth}. ${reason}`.trim(),
      marks: new Map([...marks, [press, "move"]]),
      press,
    },
  ];
  return rays ? nudges : fromTheAnswer(nudges);
}

const portMarks = (ports, mark) => new Map(ports.map((port) => [cellKey(port.cell), mark]));

/** With its row or column, so that it cannot be taken for a detour's number. */
function rayName(port) {
  if (isDetour(port)) return `the detour from ${port.name} to ${port.expected.name}`;
  return `the ${markWords(port)} at ${port.name}`;
}

function rayNames(ports) {
  if (ports.length <= MOST_RAYS_NAMED) return joined(ports.map(rayName));
  if (ports.length > MOST_PORTS_NAMED) return `the rays from the ${ports.length} marked ports`;
  return `the rays from ${joined(ports.map((port) => port.name))}`;
}

function deed(outcome) {
  return { H: "hit an atom", R: "be reflected" }[outcome] ?? `come out at ${outcome.name}`;
}

/** What the table says of a ray, to follow "the". */
function duty(port) {
  const end = port.expected === "R" ? "come back" : deed(port.expected);
  return `ray from ${port.name} must ${end}`;
}

/** What a ray would do on the routes that fail. */
function fate(failures) {
  if (failures.length === 1) return `would ${deed(failures[0])}`;
  const deeds = failures.filter((outcome) => !outcome.name).map(deed);
  const exits = failures.filter((outcome) => outcome.name).map(({ name }) => name);
  if (exits.length > MOST_EXITS_NAMED) {
    deeds.push(`come out at one of ${exits.length} other ports, such as ${exits[0]}`);
  } else if (exits.length) deeds.push(`come out at ${joined(exits, "or")}`);
  return `could only ${joined(deeds, "or")}`;
}
