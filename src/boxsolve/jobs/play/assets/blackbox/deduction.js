// The reasons behind a hint: why a mark is wrong, and the easiest way from the marks to an atom.
//
// The answer only says what is worth trying to prove. Each reason is a search that found no layout
// with the opposite mark, so it holds whatever the answer is.

/** What is tried on one ray, easiest first. A budget is the number of cells supposed. */
const EFFORTS = [
  { budget: 12, count: "none" },
  { budget: 40, count: "most" },
  { budget: 400, count: "most" },
  { budget: 4000, count: "most" },
];
/** What is tried on rays together: first what a person could, and then what the page can. */
const SHORT_SEARCH = { budget: 150, count: "both" };
const LONG_SEARCH = { budget: 60_000, count: "both" };
// Past this many cells in all, a hint still leads to an atom, but gives less of a reason.
const MOST_WORK = 3_000_000;

class Deduction {
  /** The marks that `answer` does not have, as [place, value]. The others are on the `grid`. */
  wrong = [];
  /** Why each place is empty that the player has not marked. */
  #cleared = new Map();

  /** `answer` is a set of `cellKey`s. */
  constructor(play, answer) {
    Object.assign(this, { play, answer, grid: new MarkedGrid(play) });
    const fired = [...play.ports.values()].filter((port) => port.expected !== null);
    // Detours narrow a search most.
    this.rays = [...fired.filter(isDetour), ...fired.filter((port) => !isDetour(port))];
    for (const [place, value] of marksOn(this.grid, play)) {
      if (value === this.#truth(place)) this.grid.cells[place] = value;
      else this.wrong.push([place, value]);
    }
  }

  /** A wrong mark with the fewest rays that rule it out, or null if none can be shown up. */
  mistake() {
    const { grid, rays } = this;
    for (const [place, value] of this.wrong) {
      const byCount = grid.refutation(place, value, [], SHORT_SEARCH);
      if (byCount) return { place, value, ...byCount };
    }
    for (const effort of EFFORTS) {
      for (const [place, value] of this.wrong) {
        for (const ray of this.#tired ? [] : rays) {
          const proof = grid.refutation(place, value, [ray], effort);
          if (proof) return { place, value, ...proof };
        }
      }
    }
    for (const [place, value] of this.wrong) {
      const proof = this.#byFewestRays(place, value, LONG_SEARCH);
      if (proof) return { place, value, ...proof };
    }
    return null;
  }

  /**
   * An unmarked atom, with the `rays` that need it, the cells that must be `cleared` first and the
   * `helpers` that clear them. Undefined if no reason was found in time.
   */
  nextAtom() {
    const led = this.#byLeading();
    for (const place of this.#cleared.keys()) this.grid.cells[place] = UNKNOWN;
    // With few atoms left, the count often spares the player most of the rays.
    const together = this.missing.flatMap((place) => {
      const proof = this.#byFewestRays(place, EMPTY, led ? SHORT_SEARCH : LONG_SEARCH);
      return proof ? [{ place, ...proof, cleared: [], helpers: [] }] : [];
    });
    return easiest(led ? [led, ...together] : together);
  }

  /** The places of the atoms that the player has not found. */
  get missing() {
    const places = [...this.answer].map((key) => this.grid.place(cellOfKey(key)));
    return places.filter((place) => this.grid.cells[place] !== ATOM);
  }

  /** What a ray would do if all the atoms were there but the one in a place. */
  outcomeWithout(place, ray) {
    const rest = new Set(this.answer);
    rest.delete(cellKey(this.grid.cell(place)));
    return fireRay(this.play.ports, rest, ray).outcome;
  }

  /** Whether a ray owes its result to the atom in a place. */
  affects(place, ray) {
    return this.outcomeWithout(place, ray) !== ray.expected;
  }

  /** The three places that a ray looks at, before each step or turn of its true path. */
  looks(ray) {
    const path = fireRay(this.play.ports, this.answer, ray).path.map((at) => this.grid.place(at));
    const look = (at, step) => {
      const side = Math.abs(step) === 1 ? this.grid.width : 1;
      return [at + step, at + step - side, at + step + side];
    };
    const inside = path.slice(1, -1).flatMap((at, before) => {
      const steps = new Set([at - path[before], path[before + 2] - at]);
      return [...steps].map((step) => look(at, step));
    });
    return [look(path[0], this.grid.place(INWARD[ray.side])), ...inside];
  }

  get #tired() {
    return this.grid.work > MOST_WORK;
  }

  #truth(place) {
    return this.answer.has(cellKey(this.grid.cell(place))) ? ATOM : EMPTY;
  }

  /** Lead each ray on in turn, and keep the cells that they clear, until one needs an atom. */
  #byLeading() {
    let level = 0;
    while (level < EFFORTS.length && !this.#tired) {
      const leads = this.rays.map((ray) => this.#lead(ray, EFFORTS[level]));
      const step = easiest(leads.map((lead) => lead.step).filter(Boolean));
      if (step) return step;
      // Of several reasons for one cell, keep the one that its ray comes to soonest.
      const proofs = leads.flatMap(({ cleared }) => [...cleared].map((it, turn) => [...it, turn]));
      for (const [place, proof] of proofs.sort((one, other) => one[2] - other[2])) {
        if (!this.#cleared.has(place)) this.#cleared.set(place, proof);
        this.grid.cells[place] = EMPTY;
      }
      level = proofs.length ? 0 : level + 1;
    }
    return null;
  }

  /** Lead a ray on for as long as it has no choice, and leave the grid as it was. */
  #lead(ray, effort) {
    const { grid } = this;
    const cleared = new Map();
    let step = null;
    for (const look of this.#tired ? [] : this.looks(ray)) {
      for (const place of look.filter((each) => grid.cells[each] === UNKNOWN)) {
        const isAtom = this.#truth(place) === ATOM;
        const proof = step ? null : grid.refutation(place, isAtom ? EMPTY : ATOM, [ray], effort);
        if (proof && isAtom) step = this.#supported({ place, ...proof }, cleared);
        else if (proof) {
          cleared.set(place, proof);
          grid.cells[place] = EMPTY;
        }
      }
      if (step || look.some((place) => grid.cells[place] === UNKNOWN)) break;
    }
    for (const place of cleared.keys()) grid.cells[place] = UNKNOWN;
    return { step, cleared };
  }

  /** A step with the cleared cells that it reads, and every ray that those rest on. */
  #supported(step, lately) {
    const proofs = new Map([[step.place, step]]);
    for (const { read } of proofs.values()) {
      for (const place of read) {
        const proof = lately.get(place) ?? this.#cleared.get(place);
        if (proof && !proofs.has(place)) proofs.set(place, proof);
      }
    }
    const rays = [...proofs.values()].flatMap((proof) => proof.rays);
    const cleared = step.read.filter((place) => proofs.has(place));
    return { ...step, cleared, helpers: oneEndEach(rays).slice(1) };
  }

  #byFewestRays(place, value, effort) {
    const refute = (rays) => (this.#tired ? null : this.grid.refutation(place, value, rays, effort));
    let proof = refute(oneEndEach(this.rays));
    for (const ray of [...(proof?.rays ?? [])].reverse()) {
      proof = refute(proof.rays.filter((other) => other !== ray)) ?? proof;
    }
    return proof;
  }
}

/** The step that asks a player to take in the fewest rays, or undefined. */
function easiest(steps) {
  const bulk = ({ rays, helpers }) => 2 * rays.length + helpers.length;
  return steps.sort((one, other) => bulk(one) - bulk(other))[0];
}

/** Ports without repeats, where both ends of a detour are one ray. */
function oneEndEach(ports) {
  const kept = new Set();
  for (const port of ports) if (!kept.has(port.expected)) kept.add(port);
  return [...kept];
}

/** The player's atoms and dots, as [place, value]. */
function marksOn(grid, { atoms, dots }) {
  const marks = (keys, value) => [...keys].map((key) => [grid.place(cellOfKey(key)), value]);
  return [...marks(atoms, ATOM), ...marks(dots, EMPTY)];
}
