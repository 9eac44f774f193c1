// One try at one puzzle, from the first look to its outcome, and its record in the store.

// A shorter look, with nothing done, is listed only if the player goes on to attempt the puzzle.
const GLANCE_SECONDS = 10;

class Attempt {
  #store;
  /** The text that this tab last read or wrote under `key`. */
  #known = null;
  /** How many other attempts had solved the puzzle by then. */
  #solves;

  /** Take up the attempt that was left unfinished, or begin one. */
  static at(entry, store) {
    const last = playedAs(entry, store.attempts([entry.id])).at(-1);
    const attempt = new Attempt(entry, store);
    if (last?.record.outcome !== "unfinished") return attempt;
    if (!attempt.play.restore(last.record.position)) return new Attempt(entry, store);
    attempt.adopt(last);
    return attempt;
  }

  constructor(entry, store) {
    this.#store = store;
    this.entry = entry;
    this.play = new entry.Board.Play(entry);
    this.key = store.newKey(entry.id);
    this.clock = new Clock(0);
    this.record = {
      id: entry.id,
      started: new Date().toISOString(),
      seconds: 0,
      moves: 0,
      hints: 0,
      undos: 0,
      classic: entry.classic,
      glance: true,
      outcome: "unfinished",
      saw_solution: false,
    };
    this.#solves = this.#otherSolves;
  }

  /** Go on from a stored attempt whose position is the one on the board. */
  adopt({ key, text, record }) {
    [this.key, this.#known, this.record] = [key, text, record];
    this.clock.seconds = record.seconds;
  }

  get over() {
    return this.record.outcome !== "unfinished";
  }

  /** Whether this is a classic game of a box whose rays an earlier attempt showed. */
  get isReplay() {
    const [first] = this.entry.classic ? sawRays(this.#store.attempts([this.entry.id])) : [];
    return first !== undefined && first.key !== this.key;
  }

  /** Record a change on the board, which may have ended the attempt. */
  changed({ isMove }) {
    if (isMove) this.record.moves += 1;
    this.record.glance = false;
    this.#save(this.play.outcome ?? "unfinished");
    if (this.play.showsAnswer) this.#store.noteSolutionSeen(this.entry.id);
  }

  /** Record one more of the "hints" or the "undos". */
  helped(help) {
    this.record[help] += 1;
    this.changed({ isMove: false });
  }

  /** Record the time that has passed. */
  keep() {
    if (this.seconds !== this.record.seconds) this.#save(this.record.outcome);
  }

  giveUp() {
    if (this.over) this.keep();
    else if (this.#known !== null || this.seconds > 0) this.#save("restarted");
  }

  /** An attempt that was over before the solution was shown stays unmarked. */
  seeSolution() {
    this.#store.noteSolutionSeen(this.entry.id);
    if (!this.over) this.changed({ isMove: false });
  }

  /** To a tenth. The clock on show reads this too, so that it agrees with the score. */
  get seconds() {
    return Math.round(this.clock.seconds * 10) / 10;
  }

  get #otherSolves() {
    const isOne = ({ key, record }) => key !== this.key && record.outcome === "solved";
    return this.#store.attempts([this.entry.id]).filter(isOne).length;
  }

  #save(outcome) {
    const { id } = this.entry;
    this.clock.tick(this.clock.running && this.play.thinking);
    // What another tab has written here must not be lost. And once another tab has solved the
    // puzzle, this record is part of that solve's time, so nothing later may be added to it.
    const solves = this.#otherSolves;
    if (this.#store.text(this.key) !== this.#known || solves > this.#solves) {
      this.key = this.#store.newKey(id);
    }
    this.#solves = solves;
    Object.assign(this.record, {
      version: STORE_VERSION,
      updated: new Date().toISOString(),
      seconds: this.seconds,
      glance: this.record.glance && this.seconds < GLANCE_SECONDS,
      saw_solution: this.record.saw_solution || (!this.over && this.#store.sawSolution(id)),
      outcome,
      score: this.play.score(this.seconds),
      points: this.play.points ?? null,
      position: this.play.position,
    });
    this.#known = JSON.stringify(this.record);
    this.key = this.#store.putAttempt(this.key, this.#known);
  }
}
