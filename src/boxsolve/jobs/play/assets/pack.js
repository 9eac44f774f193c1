// The page's puzzles, in the publisher's order, and which of them to play next.

class Pack {
  entries = [];
  byId = new Map();
  sizes = new Map();
  #recipes;
  #store;

  /**
   * Each entry has an `id`, a `size`, the `puzzle` as JSON and its `answer`. A size with a recipe
   * never runs out: its board class makes more, and they are kept in the store.
   */
  constructor(entries, recipes, store) {
    this.#recipes = new Map(Object.entries(recipes));
    this.#store = store;
    for (const entry of entries) this.#add(entry);
    this.takeUpMade();
  }

  get ids() {
    return [...this.byId.keys()];
  }

  get endless() {
    return this.#recipes.size > 0;
  }

  get mixed() {
    return this.entries.some(({ Board }) => Board !== this.entries[0].Board);
  }

  /** Add the boards that were made on an earlier visit, or in another tab. */
  takeUpMade() {
    if (!this.endless) return;
    const found = [];
    for (const [id, text] of this.#store.boards) {
      if (this.byId.has(id)) continue;
      try {
        const { size, made, puzzle, plan } = JSON.parse(text);
        const entry = this.canMake(size) && this.#boardOf(size).entry(puzzle, plan);
        if (entry?.id === id) found.push([Date.parse(made), size, entry]);
      } catch {
        // Like an attempt that cannot be read, it is skipped and left as it is.
      }
    }
    found.sort(([one], [other]) => one - other);
    for (const [, size, entry] of found) this.#addMade(size, entry);
  }

  /** The choices of a size menu, under a heading for each game if there are several. */
  sizeOptions() {
    const groups = [...new Set(this.entries.map(({ Board }) => Board))].map((Board) => {
      const sizes = [...this.sizes.keys()].filter((size) => this.#boardOf(size) === Board);
      return html("optgroup", { label: Board.title }, ...sizes.map((size) => new Option(size)));
    });
    return this.mixed ? groups : [...groups[0].children];
  }

  /** The first puzzle of a size that is not yet `done`. Undefined if one is to be made. */
  firstOf(size, done) {
    const entries = this.sizes.get(size);
    const open = entries.find(({ id }) => !done.has(id));
    return this.canMake(size) ? open : (open ?? entries[0]);
  }

  /** The next puzzle that is not yet `done`. Undefined at the end, or if one is to be made. */
  after(current, done) {
    const series = this.canMake(current.size) ? this.sizes.get(current.size) : this.entries;
    return series.slice(series.indexOf(current) + 1).find(({ id }) => !done.has(id));
  }

  /** Where a player goes on from the end: the first other puzzle not `done`, or simply the next. */
  again(current, done) {
    const open = this.entries.find((entry) => entry !== current && !done.has(entry.id));
    return open ?? this.entries[current.place % this.entries.length];
  }

  canMake(size) {
    return this.#recipes.has(size);
  }

  async make(size) {
    const entry = await this.#boardOf(size).make(this.#recipes.get(size));
    if (this.byId.has(entry.id)) return this.make(size);
    const { id, puzzle, answer } = entry;
    this.#store.putBoard(id, { size, made: new Date().toISOString(), puzzle, plan: answer.plan });
    return this.#addMade(size, entry);
  }

  #boardOf(size) {
    return this.sizes.get(size)[0].Board;
  }

  #addMade(size, entry) {
    const name = `${this.#recipes.get(size).name} ${this.sizes.get(size).length + 1}`;
    return this.#add({ ...entry, size, puzzle: { ...entry.puzzle, name } });
  }

  #add(entry) {
    const { name, game } = entry.puzzle;
    entry.place = this.entries.push(entry);
    this.byId.set(entry.id, entry);
    if (!this.sizes.has(entry.size)) this.sizes.set(entry.size, []);
    this.sizes.get(entry.size).push(entry);
    entry.label = name?.trim() ? name : `Puzzle ${entry.place}`;
    entry.classic = entry.answer.classic === true;
    entry.Board = BOARDS[entry.classic ? "classic" : game];
    return entry;
  }
}
