// The page's puzzles, grouped by size, and which of them to play next.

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
        const entry = this.#recipes.has(size) && this.#boardOf(size).entry(puzzle, plan);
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

  /** The first puzzle of a size that is not yet `done`. */
  firstOf(size, done) {
    const entries = this.sizes.get(size);
    return entries.find((entry) => !done.has(entry.id)) ?? this.#make(size) ?? entries[0];
  }

  /** The next puzzle: one not yet `done` if there is any, and of the same size if there is any. */
  after(current, done) {
    const isOpen = (entry) => !done.has(entry.id);
    if (this.#recipes.has(current.size)) {
      const later = this.sizes.get(current.size).slice(current.number);
      return later.find(isOpen) ?? this.#make(current.size);
    }
    const order = this.#playOrder;
    const place = order.indexOf(current);
    const others = [...order.slice(place + 1), ...order.slice(0, place)];
    const choice = others.some(isOpen) ? others.filter(isOpen) : others;
    return choice.find((entry) => entry.size === current.size) ?? choice[0] ?? current;
  }

  /** Whether a player who is at this puzzle has come to the end, perhaps by skipping some. */
  endsAt(current, done) {
    if (this.endless || !done.has(current.id)) return false;
    return current === this.#playOrder.at(-1) || this.entries.every(({ id }) => done.has(id));
  }

  /** Size by size, so the last puzzle played need not be the last in the publisher's file. */
  get #playOrder() {
    return [...this.sizes.values()].flat();
  }

  #boardOf(size) {
    return this.sizes.get(size)[0].Board;
  }

  #make(size) {
    if (!this.#recipes.has(size)) return null;
    const entry = this.#boardOf(size).make(this.#recipes.get(size));
    if (this.byId.has(entry.id)) return this.#make(size);
    const { id, puzzle, answer } = entry;
    this.#store.putBoard(id, { size, made: new Date().toISOString(), puzzle, plan: answer.plan });
    return this.#addMade(size, entry);
  }

  #addMade(size, entry) {
    const name = `${this.#recipes.get(size).name} ${this.sizes.get(size).length + 1}`;
    return this.#add({ ...entry, size, puzzle: { ...entry.puzzle, name } });
  }

  #add(entry) {
    const { name, game } = entry.puzzle;
    const place = this.entries.push(entry);
    this.byId.set(entry.id, entry);
    if (!this.sizes.has(entry.size)) this.sizes.set(entry.size, []);
    entry.number = this.sizes.get(entry.size).push(entry);
    entry.label = name?.trim() ? name : `Puzzle ${place}`;
    entry.classic = entry.answer.classic === true;
    entry.Board = BOARDS[entry.classic ? "classic" : game];
    return entry;
  }
}
