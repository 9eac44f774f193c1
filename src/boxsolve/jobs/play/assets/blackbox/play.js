// A game of Black Box in progress: the player's atoms, dots and ticks, each a set of `cellKey`s.

class BoxPlay {
  atoms = new Set();
  dots = new Set();
  ticks = new Set();
  #history = [];

  constructor({ puzzle, answer }) {
    this.box = puzzle;
    this.ports = portsOf(puzzle);
    this.solution = new Set(answer.atoms.map(cellKey));
    const count = puzzle.atom_count;
    [this.least, this.most] = Array.isArray(count) ? count : [count, count];
  }

  /** Whether the number of atoms is one that could be right. */
  get complete() {
    return this.atoms.size >= this.least && this.atoms.size <= this.most;
  }

  /** The ports that disagree, or null until the atoms are complete. */
  get wrong() {
    return this.complete ? wrongPorts(this.ports, this.atoms) : null;
  }

  /** "solved", or null while the game goes on. */
  get outcome() {
    return this.wrong?.length === 0 ? "solved" : null;
  }

  /** Whether the clock runs. */
  get thinking() {
    return !this.outcome;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  get restartWarning() {
    const marked = this.atoms.size + this.dots.size + this.ticks.size > 0;
    return marked && !this.outcome ? "This clears your atoms, dots and ticks." : null;
  }

  get position() {
    const cells = (keys) => [...keys].map(cellOfKey);
    const ticked = [...this.ticks].map((key) => this.ports.get(key));
    const ticks = ticked.map(({ side, number }) => [side, number]);
    return { atoms: cells(this.atoms), dots: cells(this.dots), ticks };
  }

  /** Take up a stored position, if it is an unfinished one of this box. */
  restore(position) {
    const all = (list, test) =>
      Array.isArray(list) && list.every((x) => Array.isArray(x) && test(x));
    const isCell = (cell) => cell.every(Number.isInteger) && isInside(this.box, cell);
    const readable =
      all(position?.atoms, isCell) &&
      all(position.dots, isCell) &&
      all(position.ticks, (port) => this.portNamed(port));
    if (readable) this.#take(position);
    return readable && !this.outcome;
  }

  /** Begin a step that one undo takes back, however many marks it goes on to change. */
  beginStep() {
    this.#history.push(this.position);
  }

  undo() {
    this.#take(this.#history.pop());
  }

  toggleAtom(key) {
    if (!this.atoms.delete(key)) this.atoms.add(key);
    this.dots.delete(key);
  }

  setDot(key, dotted) {
    if (dotted) this.dots.add(key);
    else this.dots.delete(key);
  }

  /** Both ends of a detour are one ray, so they are dealt with together. */
  toggleTick(port) {
    const ticked = this.ticks.has(cellKey(port.cell));
    for (const end of port.expected?.cell ? [port, port.expected] : [port]) {
      if (ticked) this.ticks.delete(cellKey(end.cell));
      else this.ticks.add(cellKey(end.cell));
    }
  }

  score(seconds) {
    return this.outcome ? seconds : null;
  }

  portNamed([side, number]) {
    return [...this.ports.values()].find((port) => port.side === side && port.number === number);
  }

  #take({ atoms, dots, ticks }) {
    this.atoms = new Set(atoms.map(cellKey));
    this.dots = new Set(dots.map(cellKey));
    this.ticks = new Set(ticks.map((port) => cellKey(this.portNamed(port).cell)));
  }
}
