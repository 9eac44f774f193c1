// Firing a chamber's emitters, stepping through its solution, and saying how the game stands.

const SOLUTION_STEP_MS = 850;
// Past this, empty slots for the rest of the budget would crowd out the board.
const MOST_SLOTS = 39;
const SLOTS_IN_A_ROW = 13;

BOARDS.nucleus = class ChamberBoard {
  static title = "Nucleus";
  static Play = ChamberPlay;
  static mode = "pulses";
  static make = (recipe) => makeChamber(recipe);
  static entry = (chamber, plan) => chamberEntry(chamber, plan);
  static scoreText = (pulses) => counted(pulses, "pulse");

  /** How many pulses of the solution are on show, or null while the player's own are. */
  #step = null;
  #timer = null;

  constructor(play, table) {
    this.play = play;
    this.table = table;
    this.pieces = new ChamberPieces(play, (letter) => this.#fire(letter));
    this.element = this.pieces.element;
    this.slots = html("div", { class: "slots", role: "group" });
    this.tools = this.slots;
  }

  get revealed() {
    return this.#step !== null;
  }

  get ruleNotes() {
    const notes = unusualRules(this.play.chamber).map((name) => RULE_OPTIONS[name].note);
    return [...notes, this.play.variantNote ?? ""].join(" ").trim();
  }

  figures(best) {
    const { par, plan, budget } = this.play;
    return [
      ["shortest", "Shortest", par],
      ["used", "Used", plan.length],
      ["budget", "Budget", budget],
      ["best", "Best", best],
    ];
  }

  get message() {
    const { par, plan, budget, outcome, solution } = this.play;
    const say = (tone, headline, detail) => ({ tone, headline, detail, spoken: this.#whereabouts });
    if (this.revealed) {
      const detail = "Press a letter of it to stop there, or Solution to go back.";
      const spoken = `The solution is ${[...solution].join(" ")}.`;
      return { tone: "solution", headline: "A shortest solution.", detail, spoken };
    }
    if (outcome === "solved") {
      const headline = `Solved in ${counted(plan.length, "pulse")}!`;
      if (plan.length === par) return say("perfect", headline, "There is no shorter way.");
      return say("won", headline, `It can be done in ${par}.`);
    }
    if (outcome === "lost") return say("lost", "Out of pulses.", "Restart to try again.");
    if (!plan)
      return say("plain", "Put every particle on a ring.", "Press an emitter to fire a pulse.");
    const left = budget - plan.length;
    const seated = this.#state.filter((cell) => holds(this.play.chamber.rings, cell)).length;
    const detail = `On a ring: ${seated} of ${counted(this.#state.length, "particle")}.`;
    return say(left === 1 ? "warning" : "plain", `${counted(left, "pulse")} left.`, detail);
  }

  hint() {
    return chamberHint(this.play);
  }

  /** `shown` is the nudge on show, if any. */
  render(shown) {
    this.pieces.show(this.#state, { locked: this.#locked, shown });
    if (this.revealed) this.#markSolutionStep();
    else this.#fillSlots();
  }

  /** Play the solution from the start, or go back to the player's own position. */
  reveal(shown) {
    clearInterval(this.#timer);
    this.#step = shown ? 0 : null;
    if (!shown) return;
    const steps = ["Start", ...this.play.solution].map((text, step) =>
      html(
        "button",
        {
          class: "slot",
          "aria-label": step ? `Pulse ${step}: ${text}` : text,
          onclick: () => this.#stopAt(step),
        },
        step ? text : icon("start"),
      ),
    );
    this.#laySlots(steps, "The solution");
    this.#timer = setInterval(() => this.#showStep(this.#step + 1), SOLUTION_STEP_MS);
  }

  key(event) {
    const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (this.revealed && stride) {
      this.#stopAt(this.#step + stride);
      return true;
    }
    const letter = event.key.toUpperCase();
    if (!this.play.letters.includes(letter)) return false;
    if (!event.repeat) this.#fire(letter);
    return true;
  }

  get #locked() {
    return this.revealed || this.play.outcome !== null;
  }

  get #state() {
    const { chamber, plan, solution } = this.play;
    return stateAfter(chamber, this.revealed ? solution.slice(0, this.#step) : plan);
  }

  get #whereabouts() {
    const places = this.#state.map((cell, place) => `Particle ${place + 1}: ${spokenCell(cell)}.`);
    return places.join(" ");
  }

  #fire(letter) {
    if (this.#locked) return;
    this.pieces.animatePulse(this.#state, letter);
    this.play.fire(letter);
    this.table.changed({ isMove: true });
  }

  #stopAt(step) {
    clearInterval(this.#timer);
    this.#showStep(step);
  }

  #showStep(step) {
    const { solution, par } = this.play;
    if (step >= par) clearInterval(this.#timer);
    if (step < 0 || step > par) return;
    if (step === this.#step + 1) this.pieces.animatePulse(this.#state, solution[this.#step]);
    this.#step = step;
    this.table.redraw();
  }

  /** A slot for each pulse of the budget, those past par drawn dashed. */
  #fillSlots() {
    const { plan, par, budget } = this.play;
    const count = budget <= MOST_SLOTS ? budget : plan.length;
    const slots = Array.from({ length: count }, (_, place) => {
      const marks = { "data-fired": place < plan.length, "data-spare": place >= par };
      return html("span", { class: "slot", ...marks }, plan[place] ?? "");
    });
    this.#laySlots(slots, "Pulses fired");
    this.slots.scrollTop = this.slots.scrollHeight;
  }

  /** In rows of equal length, so that no slot is left on a row of its own. */
  #laySlots(slots, label) {
    const rows = Math.ceil(slots.length / SLOTS_IN_A_ROW);
    const perRow = slots.length > MOST_SLOTS ? SLOTS_IN_A_ROW : Math.ceil(slots.length / rows) || 1;
    set(fill(this.slots, slots), { "aria-label": label, "--per-row": perRow });
  }

  #markSolutionStep() {
    [...this.slots.children].forEach((slot, step) => {
      set(slot, {
        "data-fired": step > 0 && step <= this.#step,
        "aria-current": step === this.#step ? "step" : null,
      });
    });
  }
};
