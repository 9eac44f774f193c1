// The page's puzzles, grouped by size, and which of them to play next.

class Pack {
  /** Each entry has an `id`, a `size`, the `puzzle` as JSON and its `answer`. */
  constructor(entries) {
    this.entries = entries;
    this.ids = entries.map((entry) => entry.id);
    this.byId = new Map(entries.map((entry) => [entry.id, entry]));
    this.sizes = new Map();
    entries.forEach((entry, place) => {
      entry.label = entry.puzzle.name?.trim() ? entry.puzzle.name : `Puzzle ${place + 1}`;
      if (!this.sizes.has(entry.size)) this.sizes.set(entry.size, []);
      entry.number = this.sizes.get(entry.size).push(entry);
    });
  }

  /** The choices of a size menu, under a heading for each game if there are several. */
  sizeOptions() {
    const groups = Object.entries(BOARDS).map(([game, { title }]) => {
      const sizes = [...this.sizes].filter(([, [first]]) => first.puzzle.game === game);
      return html("optgroup", { label: title }, ...sizes.map(([size]) => new Option(size)));
    });
    return groups.length > 1 ? groups : [...groups[0].children];
  }

  /** The first puzzle of a size that is still to be solved. */
  firstOf(size, solved) {
    const entries = this.sizes.get(size);
    return entries.find((entry) => !solved.has(entry.id)) ?? entries[0];
  }

  /** The next puzzle: an unsolved one if there is any, and of the same size if there is any. */
  after(current, solved) {
    const place = this.entries.indexOf(current);
    const others = [...this.entries.slice(place + 1), ...this.entries.slice(0, place)];
    const unsolved = others.filter((entry) => !solved.has(entry.id));
    const choice = unsolved.length ? unsolved : others;
    return choice.find((entry) => entry.size === current.size) ?? choice[0] ?? current;
  }
}
