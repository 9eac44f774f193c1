// Hints for a chamber, in the words of `boxsolve.hint`: where to look, what that shows, the move.

const WAYS = { "-1,0": "up", "1,0": "down", "0,-1": "left", "0,1": "right" };

/** The three nudges for the best next pulse, or for the pulse at which the board was lost. */
function chamberHint({ chamber, plan, solution, budget }) {
  const onSolution = (used) => solution.startsWith(plan.slice(0, used));
  const wayOn = (used) =>
    onSolution(used)
      ? solution.slice(used)
      : shortestPlan(chamber, stateAfter(chamber, plan.slice(0, used)), budget - used);
  const rest = wayOn(plan.length);
  if (rest) return pulseNudges(chamber, stateAfter(chamber, plan), rest[0]);

  // A lost board stays lost, so the pulse that lost it can be found by halving. Once a search has
  // given up, an earlier one would too, and only the solution's own positions are known.
  let [good, bad, proved] = [0, plan.length, rest === null];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    const way = proved || onSolution(middle) ? wayOn(middle) : undefined;
    if (way) good = middle;
    else [bad, proved] = [middle, way === null];
  }
  const [fired, left] = [`pulse ${bad} (${plan[good]})`, counted(budget - bad, "pulse")];
  const better = wayOn(good)[0];
  // A spent budget is lost for good, so there is no undo to go back with.
  const afresh = good
    ? `Restart, fire ${[...plan.slice(0, good)].join(" ")} as before, and then fire ${better}.`
    : `Restart, and fire ${better}.`;
  const standing = rest === null ? "The board is lost." : "There are too many positions to search.";
  return [
    `${standing} Look again at pulse ${bad}.`,
    proved
      ? `After ${fired}, no win fits in the ${left} left.`
      : `Before ${fired}, the board could still be won.`,
    plan.length < budget ? `Go back to before pulse ${bad}, and fire ${better}.` : afresh,
  ].map((text) => ({ text }));
}

/** The particle to watch, what should happen to it, and the pulse. */
function pulseNudges(chamber, before, letter) {
  const after = pulse(chamber, before, letter);
  const moves = before.map((at, place) => {
    const aim = aimOf(chamber, place, at, letter);
    const far = isInside(chamber, aim) ? `to ${cellName(aim)}` : "off the grid";
    const way = WAYS[[aim[0] - at[0], aim[1] - at[1]]] ?? far;
    const [moved, blocked] = [!sameCell(at, after[place]), !sameCell(aim, after[place])];
    const [leaves, lands] = [at, aim].map((cell) => moved && holds(chamber.rings, cell));
    const interest = 8 * blocked + 4 * leaves + 2 * lands + moved;
    return { place, at, aim, way, moved, blocked, leaves, lands, interest };
  });
  const move = moves.reduce((best, each) => (each.interest > best.interest ? each : best));
  const watched = `particle ${move.place + 1}`;
  let goal = `Move ${watched} ${move.way}${move.lands ? ", onto a ring" : ""}.`;
  if (move.leaves) goal = `Move ${watched} ${move.way}, though that takes it off its ring.`;
  if (move.blocked) {
    const movers = moves.filter(({ moved }) => moved).map(({ place }) => place + 1);
    const others = `${movers.length > 1 ? "particles" : "particle"} ${joined(movers)}`;
    const obstacle = obstacleName(chamber, before, after, move);
    const why = `${obstacle} stops ${watched} from going ${move.way}`;
    goal = `Keep ${watched} in place, and move only ${others}: ${why}.`;
  }
  const particles = [move.place];
  return [
    { text: `Watch ${watched}, at ${cellName(move.at)}.`, particles },
    { text: goal, particles },
    { text: `Fire ${letter}.`, letter },
  ];
}

function obstacleName(chamber, before, after, { place, aim }) {
  const where = cellName(aim);
  const numberIn = (cells) => cells.findIndex((cell) => sameCell(cell, aim)) + 1;
  if (!isInside(chamber, aim)) return "the edge";
  if (holds(chamber.walls, aim)) return `the wall at ${where}`;
  const emitter = chamberRules(chamber).emitters_block && numberIn(chamber.emitters);
  if (emitter) return `emitter ${EMITTER_LETTERS[emitter - 1]} at ${where}`;
  const blocker = numberIn([...after.slice(0, place), ...before.slice(place)]);
  if (blocker) {
    const later = sameCell(after[blocker - 1], aim) ? "" : ", which moves later in the pulse,";
    return `particle ${blocker} at ${where}${later}`;
  }
  return `the rule against entering ${where}, which particle ${numberIn(before)} has just left,`;
}
