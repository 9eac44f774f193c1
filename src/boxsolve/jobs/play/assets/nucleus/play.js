// A game of Nucleus in progress: the pulses fired so far, against the budget.

class ChamberPlay {
  plan = "";
  /** A few pulses are quickly fired again, so restarting asks no question. */
  restartWarning = null;

  constructor({ puzzle, answer }) {
    this.chamber = { ...puzzle, aims: answer.aims };
    this.variantNote = answer.variant_note;
    this.solution = answer.plan;
    this.par = answer.plan.length;
    this.budget = answer.budget;
    this.letters = [...EMITTER_LETTERS.slice(0, puzzle.emitters.length)];
  }

  /** "solved", "lost", or null while the game goes on. The budget's last pulse can still win. */
  get outcome() {
    if (isWon(this.chamber, stateAfter(this.chamber, this.plan))) return "solved";
    return this.plan.length >= this.budget ? "lost" : null;
  }

  /** Whether the clock runs. Studying a lost board is part of solving it. */
  get thinking() {
    return this.outcome !== "solved";
  }

  get canUndo() {
    return this.plan !== "";
  }

  get position() {
    return { plan: this.plan };
  }

  /** Take up a stored position, if it is an unfinished one of this chamber. */
  restore(position) {
    const plan = position?.plan;
    if (typeof plan !== "string" || ![...plan].every((each) => this.letters.includes(each))) {
      return false;
    }
    this.plan = plan;
    return !this.outcome;
  }

  fire(letter) {
    this.plan += letter;
  }

  undo() {
    this.plan = this.plan.slice(0, -1);
  }

  score() {
    return this.outcome === "solved" ? this.plan.length : null;
  }
}
