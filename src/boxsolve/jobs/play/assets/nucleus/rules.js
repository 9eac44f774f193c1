// The rules of Nucleus. A chamber is its JSON, and a state is the particles' cells in list order.
// Under a variant it also has `aims`: by charge, emitter, row and column, the cell that is tried.

const EMITTER_LETTERS = "ABCDEFGHIJKL";

/** Each option's default, and what the player is told where it differs. */
const RULE_OPTIONS = {
  emitters_block: { usual: false, note: "Here an emitter blocks a particle, as a wall does." },
  vacated_cells_free: {
    usual: true,
    note: "Here no particle enters a cell left in the same pulse.",
  },
};
const DEFAULT_RULES = Object.fromEntries(
  Object.entries(RULE_OPTIONS).map(([name, { usual }]) => [name, usual]),
);

function chamberRules(chamber) {
  return { ...DEFAULT_RULES, ...chamber.rules };
}

/** The names of the options that are not at their defaults. */
function unusualRules(chamber) {
  const rules = chamberRules(chamber);
  return Object.keys(RULE_OPTIONS).filter((name) => rules[name] !== DEFAULT_RULES[name]);
}

/** The cell that the particle in a `place` of the list tries to enter. It may be its own. */
function aimOf({ aims, emitters, particles }, place, [row, col], letter) {
  const [{ charge }, source] = [particles[place], EMITTER_LETTERS.indexOf(letter)];
  if (aims) return aims[charge][source][row - 1][col - 1];
  const [down, across] = [emitters[source][0] - row, emitters[source][1] - col];
  const toward = charge === "-" ? 1 : -1;
  if (Math.abs(down) > Math.abs(across)) return [row + toward * Math.sign(down), col];
  return [row, col + toward * Math.sign(across)];
}

/** The state after the emitter called `letter` is fired. */
function pulse(chamber, state, letter) {
  const rules = chamberRules(chamber);
  const obstacles = [
    ...chamber.walls,
    ...(rules.emitters_block ? chamber.emitters : []),
    ...(rules.vacated_cells_free ? [] : state),
  ];
  const now = [...state];
  state.forEach((at, place) => {
    const aim = aimOf(chamber, place, at, letter);
    if (isInside(chamber, aim) && !holds(obstacles, aim) && !holds(now, aim)) now[place] = aim;
  });
  return now;
}

function isWon(chamber, state) {
  return state.every((cell) => holds(chamber.rings, cell));
}

function stateAfter(chamber, plan) {
  const start = chamber.particles.map((particle) => particle.at);
  return [...plan].reduce((state, letter) => pulse(chamber, state, letter), start);
}
