// The classic game: the box starts blank, each ray costs points, and a guess ends it.

const WRONG_ATOM_POINTS = 5;

const rayPoints = (outcome) => (typeof outcome === "string" ? 1 : 2);

class ClassicPlay extends BoxPlay {
  /** The ports that the player fired, in order. */
  fired = [];
  guessed = false;
  #detours = 0;
  /** Every layout that gives the whole table, each a set of `cellKey`s. */
  #rightLayouts;

  constructor(entry) {
    super(entry);
    for (const port of this.ports.values()) port.mark = port.expected = null;
    const others = (entry.answer.twins ?? []).map((atoms) => new Set(atoms.map(cellKey)));
    this.#rightLayouts = [this.solution, ...others];
    this.par = entry.answer.par;
    /** Ports that settle the box between them, in the order that makes par. */
    this.parRays = entry.answer.fired.map((port) => this.portNamed(port));
  }

  get outcome() {
    if (!this.guessed) return null;
    return this.wrong.length ? "lost" : "solved";
  }

  get showsAnswer() {
    return this.guessed;
  }

  get wrongAtoms() {
    return this.outcome === "lost" ? this.#wrongAgainst(this.solution) : 0;
  }

  get points() {
    const spent = this.fired.reduce((sum, port) => sum + rayPoints(port.expected), 0);
    return spent + WRONG_ATOM_POINTS * this.wrongAtoms;
  }

  get restartWarning() {
    if (this.guessed || !this.fired.length) return super.restartWarning;
    return "This clears the board. You have seen rays of this box, so it will earn no best score.";
  }

  get position() {
    return { ...super.position, fired: this.fired.map(({ side, number }) => [side, number]) };
  }

  restore(position) {
    const isPort = (port) => Array.isArray(port) && this.portNamed(port);
    if (!Array.isArray(position?.fired) || !position.fired.every(isPort)) return false;
    for (const port of position.fired) this.fire(this.portNamed(port));
    return super.restore(position);
  }

  /** What a ray does among the hidden atoms. */
  outcomeAt(port) {
    return fireRay(this.ports, this.solution, port).outcome;
  }

  fire(port) {
    if (port.expected === null) this.fired.push(port);
    this.#uncover(port);
  }

  /** End the game. No ray tells the right layouts apart, so the nearest becomes the solution. */
  guess() {
    for (const port of this.ports.values()) this.#uncover(port);
    this.solution = this.#rightLayouts.reduce((nearest, layout) =>
      this.#wrongAgainst(layout) < this.#wrongAgainst(nearest) ? layout : nearest,
    );
    this.guessed = true;
  }

  score() {
    return this.guessed ? this.points : null;
  }

  /** An atom that is missing counts as a wrong one too. */
  #wrongAgainst(layout) {
    const found = [...this.atoms].filter((key) => layout.has(key)).length;
    return Math.max(this.atoms.size, layout.size) - found;
  }

  #uncover(port) {
    if (port.expected !== null) return;
    const outcome = this.outcomeAt(port);
    port.expected = outcome;
    port.mark = typeof outcome === "string" ? outcome : ++this.#detours;
    if (isDetour(port)) Object.assign(outcome, { expected: port, mark: port.mark });
  }
}

BOARDS.classic = class ClassicBoard extends BOARDS.blackbox {
  static Play = ClassicPlay;
  static mode = "classic";
  static scoreText = (points) => counted(points, "point");

  /** The port fired last, until the next change. */
  #latest = null;

  constructor(play, table) {
    const changed = (change) => {
      this.#latest = change.fired ?? null;
      table.changed(change);
    };
    super(play, { ...table, changed });
    this.element.classList.add("classic");
    this.guess = html(
      "button",
      { id: "guess", "aria-keyshortcuts": "G", onclick: () => this.#guess() },
      "Guess",
    );
    this.tools = html("div", { class: "with-guess" }, this.switch, this.guess);
  }

  figures(best) {
    const { points, par } = this.play;
    const [atoms] = super.figures(null);
    return [["points", "Points", points], ["par", "Par", par], atoms, ["best", "Best", best]];
  }

  get standing() {
    const { outcome, points, par, wrongAtoms, wrong } = this.play;
    const score = counted(points, "point");
    if (outcome === "lost") {
      const cost = `That adds ${WRONG_ATOM_POINTS * wrongAtoms}, for a score of ${score}.`;
      const shown = "Dashed rings are the atoms that you missed.";
      return ["lost", `${counted(wrongAtoms, "atom")} wrong.`, `${cost} ${shown}`];
    }
    if (outcome) {
      const gap = `${Math.abs(points - par)} ${points < par ? "under" : "over"} par`;
      const detail = `Every ray agrees with your atoms. That is ${points === par ? "par" : gap}.`;
      return [points <= par ? "perfect" : "won", `Solved for ${score}!`, detail];
    }
    if (wrong?.length === 0) {
      const fire = this.noting ? "switch to Atoms and rays to fire" : "fire";
      const next = `Press Guess to end the game, or ${fire} more to be sure.`;
      return ["plain", "Your atoms fit the rays so far.", `${this.#news}${next}`];
    }
    const [tone, headline, detail] = super.standing;
    return [tone, headline, `${this.#news}${detail}`];
  }

  get advice() {
    if (this.noting) return super.advice;
    return this.#latest ? "" : "Press a blank port to fire a ray, or a cell to place an atom.";
  }

  hint() {
    this.untrace();
    return classicHint(this.play);
  }

  render(shown) {
    super.render(shown);
    set(this.guess, { "aria-disabled": !this.#canGuess });
    this.guess.classList.toggle("primary", this.#canGuess && !this.play.wrong.length);
  }

  key(event) {
    if (event.key.toLowerCase() !== "g") return super.key(event);
    this.#guess();
    return true;
  }

  pressPort(port) {
    if (port.expected !== null || this.revealed) return super.pressPort(port);
    this.untrace();
    this.play.fire(port);
    this.table.changed({ isMove: true, fired: port });
  }

  get #news() {
    if (!this.#latest) return "";
    const { name, expected } = this.#latest;
    const cost = counted(rayPoints(expected), "point");
    return `The ray from ${name} ${rayWords(expected)}: ${cost}. `;
  }

  get #canGuess() {
    return this.play.complete && !this.play.guessed && !this.revealed;
  }

  #guess() {
    if (!this.#canGuess) return;
    this.untrace();
    this.play.guess();
    this.table.changed({ isMove: false });
  }
};
