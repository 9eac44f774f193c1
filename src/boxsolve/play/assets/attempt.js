// One try at one puzzle, from the first look to its outcome, and its record in the store.

// Leafing through a pack is not attempting it, but thinking before the first move is.
const GLANCE_SECONDS = 10;

class Attempt {
  #store;
  /** The text that this tab last read or wrote under `key`. */
  #known = null;

  /** Take up the attempt that was left unfinished, or begin one. */
  static at(entry, store) {
    const last = latest(store.attempts([entry.id]));
    const attempt = new Attempt(entry, store);
    if (last?.record.outcome === "unfinished" && attempt.play.restore(last.record.position)) {
      attempt.adopt(last);
    }
    return attempt;
  }

  constructor(entry, store) {
    this.#store = store;
    this.entry = entry;
    this.play = new BOARDS[entry.puzzle.game].Play(entry);
    this.key = store.newKey(entry.id);
    this.clock = new Clock(0);
    this.record = {
      version: STORE_VERSION,
      id: entry.id,
      started: new Date().toISOString(),
      moves: 0,
      outcome: "unfinished",
      score: null,
      saw_solution: false,
    };
  }

  /** Go on from a stored attempt whose position is the one on the board. */
  adopt({ key, text, record }) {
    [this.key, this.#known, this.record] = [key, text, record];
    this.clock.seconds = record.seconds;
  }

  get over() {
    return this.record.outcome !== "unfinished";
  }

  get begun() {
    return this.#known !== null || this.clock.seconds >= GLANCE_SECONDS;
  }

  /** Record a change on the board, which may have ended the attempt. */
  changed({ isMove }) {
    if (isMove) this.record.moves += 1;
    this.#save(this.play.outcome ?? "unfinished");
  }

  /** Record the time that has passed. */
  keep() {
    if (this.begun && !this.over && this.seconds !== this.record.seconds) this.#save("unfinished");
  }

  giveUp() {
    if (this.begun && !this.over) this.#save("restarted");
  }

  /** An attempt that was over before the solution was shown stays unmarked. */
  seeSolution() {
    this.#store.noteSolutionSeen(this.entry.id);
    if (!this.over) this.#save("unfinished");
  }

  /** To a tenth. The clock on show reads this too, so that it agrees with the score. */
  get seconds() {
    return Math.round(this.clock.seconds * 10) / 10;
  }

  #save(outcome) {
    this.clock.tick(outcome === "unfinished" && this.clock.running);
    // Something else has written here since this tab did, and that must not be lost.
    if (this.#store.text(this.key) !== this.#known) this.key = this.#store.newKey(this.entry.id);
    Object.assign(this.record, {
      updated: new Date().toISOString(),
      seconds: this.seconds,
      outcome,
      score: outcome === "solved" ? this.play.score(this.seconds) : null,
      saw_solution: this.record.saw_solution || this.#store.sawSolution(this.entry.id),
      position: this.play.position,
    });
    this.#known = JSON.stringify(this.record);
    this.#store.put(this.key, this.#known);
  }
}
