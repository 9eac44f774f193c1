// What follows from some rays and some marks, by trying every route through the unmarked cells.

const [UNKNOWN, EMPTY, ATOM] = [0, 1, 2];

/** A box whose cells are partly known. A place is a cell's index in the box with its ring. */
class MarkedGrid {
  /** The cells supposed so far, over all searches. */
  work = 0;

  constructor({ box, ports, least, most }) {
    Object.assign(this, { least, most, width: box.cols + 2 });
    this.cells = Uint8Array.from({ length: (box.rows + 2) * this.width }, (_, place) =>
      isInside(box, this.cell(place)) ? UNKNOWN : EMPTY,
    );
    this.portAt = new Map([...ports.values()].map((port) => [this.place(port.cell), port]));
  }

  place([row, col]) {
    return row * this.width + col;
  }

  cell(place) {
    return [Math.floor(place / this.width), place % this.width];
  }

  count(value) {
    return this.cells.reduce((sum, each) => sum + (each === value), 0);
  }

  /**
   * Look for a layout in which each ray has an outcome that it `accepts`, supposing at most
   * `budget` cells. `count` says which ends of the atom count to heed: "none", "most" or "both".
   * Gives `fits`, which is true, false, or null if the budget ran out; the cells of the `layout`
   * found; the outcomes that were `failures`; and the places that were `read`.
   */
  search(rays, { budget, count, accepts = (ray, outcome) => outcome === ray.expected }) {
    const { cells, width, portAt } = this;
    const [least, most] = [count === "both" ? this.least : 0, count === "none" ? Infinity : this.most];
    const found = { layout: null, failures: new Set(), read: new Set() };
    let [atoms, unknown, left] = [this.count(ATOM), this.count(UNKNOWN), budget];

    const suppose = (place, goOn) => {
      if (--left < 0) return true;
      unknown--;
      cells[place] = EMPTY;
      let done = goOn();
      if (!done && atoms < most) {
        cells[place] = ATOM;
        atoms++;
        done = goOn();
        atoms--;
      }
      cells[place] = UNKNOWN;
      unknown++;
      return done;
    };
    const fire = (turn) => {
      if (atoms > most || atoms + unknown < least) return false;
      if (turn === rays.length) return Boolean((found.layout = cells.slice()));
      return follow(turn, this.place(rays[turn].cell), this.place(INWARD[rays[turn].side]));
    };
    const end = (turn, outcome) => {
      if (accepts(rays[turn], outcome)) return fire(turn + 1);
      found.failures.add(outcome);
      return false;
    };
    const follow = (turn, at, step) => {
      for (;;) {
        const [ahead, side] = [at + step, Math.abs(step) === 1 ? width : 1];
        const exit = portAt.get(ahead);
        if (exit) return end(turn, exit === rays[turn] ? "R" : exit);
        // An atom ahead decides at once, unless a reflection at the port may outrank it.
        const hitFirst = !(rays[turn].reflectionFirst && portAt.has(at));
        for (const place of [ahead, ahead - side, ahead + side]) {
          if (cells[place] === UNKNOWN) return suppose(place, () => follow(turn, at, step));
          found.read.add(place);
          if (hitFirst && cells[ahead] === ATOM) return end(turn, "H");
        }
        const [before, beyond] = [cells[ahead - side] === ATOM, cells[ahead + side] === ATOM];
        if (!before && !beyond && cells[ahead] === ATOM) return end(turn, "H");
        if (!before && !beyond) at = ahead;
        // A ray that is turned round goes back the way that it came.
        else if (portAt.has(at) || (before && beyond)) return end(turn, "R");
        else step = before ? side : -side;
      }
    };
    const done = fire(0);
    this.work += budget - left;
    return { ...found, fits: left < 0 ? null : done };
  }

  /** The proof that no layout has one more mark, with the marks that it `read`, or else null. */
  refutation(place, value, rays, effort) {
    this.cells[place] = value;
    const found = this.search(rays, effort);
    this.cells[place] = UNKNOWN;
    if (found.fits !== false) return null;
    const read = [...found.read].filter((each) => this.cells[each] !== UNKNOWN);
    return { rays, read, failures: [...found.failures], count: effort.count };
  }
}
