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
    this.#begin();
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

  /** Whether help rules out a best score. What a hint told is still known after a restart. */
  get aided() {
    return usedHelp(this.record) || (!this.over && this.#others.some(({ hints }) => hints > 0));
  }

  /** Whether another tab has solved the puzzle since this one last wrote. */
  get overtaken() {
    return this.#otherSolves > this.#solves;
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

  /**
   * Looking at the solution is giving up. The attempt so far stays unmarked, with the time that it
   * took, and whatever is played from here is another.
   */
  seeSolution() {
    const { id } = this.entry;
    if (!this.#store.sawSolution(id)) {
      this.#save(this.record.outcome);
      this.#store.noteSolutionSeen(id);
      if (!this.over) this.#begin();
    }
    if (!this.over) this.changed({ isMove: false });
  }

  /** To a tenth. The clock on show reads this too, so that it agrees with the score. */
  get seconds() {
    return Math.round(this.clock.seconds * 10) / 10;
  }

  /** Whether the clock runs. A lost board is still studied, until its solution is known. */
  get timed() {
    return this.play.thinking && !(this.over && this.#store.sawSolution(this.entry.id));
  }

  get #others() {
    const attempts = this.#store.attempts([this.entry.id]);
    return attempts.filter(({ key }) => key !== this.key).map(({ record }) => record);
  }

  get #otherSolves() {
    return this.#others.filter(({ outcome }) => outcome === "solved").length;
  }

  #begin() {
    const { id, classic } = this.entry;
    [this.key, this.#known, this.clock] = [this.#store.newKey(id), null, new Clock(0)];
    this.record = {
      id,
      started: new Date().toISOString(),
      seconds: 0,
      moves: 0,
      hints: 0,
      undos: 0,
      classic,
      glance: true,
      outcome: "unfinished",
      saw_solution: false,
    };
    this.#solves = this.#otherSolves;
  }

  #save(outcome) {
    const { id } = this.entry;
    this.clock.tick(this.clock.running && this.play.thinking);
    if (this.aided && !usedHelp(this.record)) this.record.aided = true;
    // What another tab has written here must not be lost. And once another tab has solved the
    // puzzle, this record is part of that solve's time, so nothing later may be added to it.
    if (this.#store.text(this.key) !== this.#known || this.overtaken) {
      if (this.over) return; // a copy of it would be listed as a second attempt
      this.key = this.#store.newKey(id);
    }
    this.#solves = this.#otherSolves;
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
    this.#store.put(this.key, this.#known);
  }
}
