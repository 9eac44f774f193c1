// The rules of Nucleus. A chamber is its JSON, and a state is the particles' cells in list order.

const EMITTER_LETTERS = "ABCDEFGHIJKL";

/** Each option's default, and what the player is told where it differs. In the order of `Rules`. */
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

/** The step that a particle tries, as [down, across]. On the emitter itself it is [0, 0]. */
function particleStep([row, col], charge, emitter) {
  const [down, across] = [emitter[0] - row, emitter[1] - col];
  const toward = charge === "-" ? 1 : -1;
  if (Math.abs(down) > Math.abs(across)) return [toward * Math.sign(down), 0];
  return [0, toward * Math.sign(across)];
}

/** The state after the emitter called `letter` is fired. */
function pulse(chamber, state, letter) {
  const rules = chamberRules(chamber);
  const emitter = chamber.emitters[EMITTER_LETTERS.indexOf(letter)];
  const obstacles = [
    ...chamber.walls,
    ...(rules.emitters_block ? chamber.emitters : []),
    ...(rules.vacated_cells_free ? [] : state),
  ];
  const now = [...state];
  chamber.particles.forEach(({ charge }, place) => {
    const [down, across] = particleStep(state[place], charge, emitter);
    const [row, col] = [state[place][0] + down, state[place][1] + across];
    const inside = row >= 1 && row <= chamber.rows && col >= 1 && col <= chamber.cols;
    if (inside && !holds(obstacles, [row, col]) && !holds(now, [row, col])) now[place] = [row, col];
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
