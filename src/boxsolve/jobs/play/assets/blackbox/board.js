// Drawing a box with its ring of ports, and marking it.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

BOARDS.blackbox = class BoxBoard {
  static title = "Black Box";
  static Play = BoxPlay;
  static mode = "table";
  static scoreText = clockText;

  revealed = false;
  /** Whether a press makes a note, which is a dot or a tick. */
  noting = false;
  /** Every cell's and every port's button, by `cellKey`. */
  #buttons = new Map();
  /** The port whose ray is drawn. */
  #traced = null;
  /** The cell that Tab leads to. */
  #cursor = [1, 1];
  /** While the mouse is dragged: whether it lays dots or lifts them. */
  #stroke = null;
  /** The cell or port that the hint on show asks for. A press there makes no note. */
  #asked = null;

  constructor(play, table) {
    this.play = play;
    this.table = table;
    const { rows, cols } = play.box;
    const upTo = (count, make) => Array.from({ length: count + 2 }, (_, index) => make(index));
    const square = (cell) => html("div", { role: "gridcell" }, this.#button(cell) ?? "");
    const lines = upTo(rows, (row) =>
      html("div", { role: "row" }, ...upTo(cols, (col) => square([row, col]))),
    );
    const label = `Box of ${counted(rows, "row")} and ${counted(cols, "column")}, with its ports`;
    this.ray = svg("svg", {
      class: "ray",
      viewBox: `-0.5 -0.5 ${cols + 2} ${rows + 2}`,
      "aria-hidden": true,
    });
    this.element = html(
      "div",
      { class: "board box", "--rows": rows + 2, "--cols": cols + 2 },
      html("div", { role: "grid", "aria-label": label }, ...lines),
      this.ray,
      ...axes(play.box, 1),
    );
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());

    const tool = (noting, sample, text) =>
      html(
        "button",
        { onclick: () => this.#chooseTool(noting) },
        html("i", { class: sample }),
        text,
      );
    this.tools = this.switch = html(
      "div",
      { class: "switch", role: "group", "aria-label": "What a press does" },
      tool(false, "sample-atom", "Atoms and rays"),
      tool(true, "sample-dot", "Dots and ticks"),
    );
  }

  get ruleNotes() {
    if (!this.play.box.rules?.reflection_first) return "";
    return "Here a reflection comes first: a ray that sees an atom diagonally ahead of its port comes back, even with another straight ahead.";
  }

  figures(best) {
    const { atoms, least, most } = this.play;
    return [
      ["atoms", "Atoms", `${atoms.size} of ${least === most ? most : `${least}–${most}`}`],
      ["best", "Best", best === null ? null : clockText(best)],
    ];
  }

  get message() {
    const [tone, headline, detail] = this.revealed
      ? ["solution", "The solution.", "Press a port to see its ray, or Solution to go back."]
      : this.standing;
    return { tone, headline, detail: this.#rayStory ?? detail };
  }

  /** How the game stands, as a tone, a headline and what to do next. */
  get standing() {
    const { atoms, least, most, wrong } = this.play;
    const press = this.noting ? "Switch to Atoms and rays, then press" : "Press";
    if (wrong?.length === 0) return ["won", "Solved!", "Every ray agrees with your atoms."];
    if (wrong) {
      const headline = wrong.length === 1 ? "1 port disagrees." : `${wrong.length} ports disagree.`;
      const more = atoms.size < most ? "There may be more atoms. " : "";
      return ["lost", headline, `${more}${press} a port with a cross to see what its ray does.`];
    }
    if (atoms.size > most) {
      const headline = `${counted(atoms.size - most, "atom")} too many.`;
      return ["warning", headline, `${press} an atom to take it away.`];
    }
    const headline = `${least < most ? "At least " : ""}${counted(least - atoms.size, "atom")} to find.`;
    return ["plain", headline, this.advice];
  }

  get advice() {
    return this.noting
      ? "Press a cell to rule it out, or a port to tick it off."
      : "Press a cell to place an atom, or a port to follow its ray.";
  }

  untrace() {
    this.#traced = null;
  }

  hint() {
    this.untrace();
    return boxHint(this.play);
  }

  /** `shown` is the nudge on show, if any. */
  render(shown) {
    const { ports } = this.play;
    this.#asked = shown?.press ?? null;
    const wrong = new Set(this.revealed ? [] : this.play.wrong);
    for (const [key, button] of this.#buttons) {
      const hint = shown?.marks?.get(key) ?? null;
      set(button, { tabindex: key === cellKey(this.#cursor) ? 0 : -1, "data-hint": hint });
      if (ports.has(key)) this.#renderPort(button, key, wrong.has(ports.get(key)));
      else this.#renderCell(button, key);
    }
    fill(this.ray, this.#traced ? rayShapes(this.#traced, this.#tracedRay) : []);
    set(this.ray, { "data-wrong": wrong.has(this.#traced) && !this.#showsSolution });
    [...this.switch.children].forEach((button, place) => {
      set(button, { "aria-pressed": this.noting === (place === 1) });
    });
  }

  reveal(shown) {
    this.revealed = shown;
  }

  key(event) {
    const onBoard = this.element.contains(event.target);
    const step = ARROWS[event.key];
    if (step) this.#moveCursor(onBoard ? step : [0, 0]);
    else if (event.key === "Escape") this.#trace(null);
    else if (event.key.toLowerCase() === "m") this.#chooseTool(!this.noting);
    else if (event.key.toLowerCase() === "x" && onBoard) this.#note(cellKey(this.#cursor));
    else return false;
    return true;
  }

  /** A port is pressed, and not to make a note. */
  pressPort(port) {
    this.#trace(port === this.#traced ? null : port);
  }

  /** After a wrong guess, the real atoms are shown too. */
  get #showsSolution() {
    return this.revealed || this.play.outcome === "lost";
  }

  get #atomsOnShow() {
    return this.#showsSolution ? this.play.solution : this.play.atoms;
  }

  get #locked() {
    return this.revealed || this.play.outcome !== null;
  }

  get #tracedRay() {
    return fireRay(this.play.ports, this.#atomsOnShow, this.#traced);
  }

  get #rayStory() {
    if (!this.#traced) return null;
    const { name, expected } = this.#traced;
    const { outcome } = this.#tracedRay;
    const story = `${this.#showsSolution ? "The" : "Your"} ray from ${name} ${rayWords(outcome)}`;
    if (this.#showsSolution || expected === null) return `${story}.`;
    if (outcome === expected) return `${story}, as it should.`;
    return `${story}. The real one ${rayWords(expected)}.`;
  }

  #button(cell) {
    const key = cellKey(cell);
    const port = this.play.ports.get(key);
    if (!port && !isInside(this.play.box, cell)) return null;
    const button = port
      ? html(
          "button",
          { class: "port" },
          html("span"),
          set(icon("tick"), { class: "icon badge tick" }),
          set(icon("cross"), { class: "icon badge cross" }),
        )
      : html("button", { class: "cell", "data-name": spokenCell(cell) });
    this.#buttons.set(key, button);
    this.#listen(button, cell, port);
    return button;
  }

  #listen(button, cell, port) {
    const key = cellKey(cell);
    // A mouse makes its note as it goes down, so that it can be dragged. A finger, a key or a
    // screen reader makes it with the click, and a finger held down with the context menu.
    let [byMouse, noted] = [false, false];
    set(button, {
      onpointerdown: (event) => (byMouse = event.pointerType === "mouse"),
      onmousedown: (event) => {
        const noting = this.#notesAt(key) || event.ctrlKey;
        const aside = event.button === 2 || (event.button === 0 && noting);
        noted = byMouse && aside;
        this.#stroke = noted ? this.#note(key) : null;
      },
      onkeydown: () => (byMouse = noted = false),
      onpointerenter: (event) => {
        if (!event.buttons) this.#stroke = null;
        if (this.#stroke !== null && !port && key !== this.#asked) this.#dot(key, this.#stroke);
        this.#light(port);
      },
      onclick: () => {
        if (!noted || this.#locked) this.#press(key, port);
        noted = false;
      },
      oncontextmenu: () => byMouse || this.#note(key),
      onpointerleave: () => this.#light(null),
      onblur: () => this.#light(null),
      onfocus: () => {
        set(this.#buttons.get(cellKey(this.#cursor)), { tabindex: -1 });
        set(button, { tabindex: 0 });
        this.#cursor = cell;
        this.#light(port);
      },
    });
  }

  #renderCell(button, key) {
    const { atoms, dots, outcome } = this.play;
    let mark = dots.has(key) && !this.revealed ? "ruled out" : "unmarked";
    if (atoms.has(key)) mark = "misplaced atom";
    if (this.#atomsOnShow.has(key)) mark = "atom";
    if (outcome === "lost" && mark === "atom" && !atoms.has(key)) mark = "missed atom";
    const shaded = button.dataset.hint === "empty" ? ", shaded" : "";
    set(button, { "data-mark": mark, "aria-label": `${button.dataset.name}: ${mark}${shaded}` });
  }

  #renderPort(button, key, isWrong) {
    const port = this.play.ports.get(key);
    const ticked = this.play.ticks.has(key);
    const standing = `${ticked ? ", ticked off" : ""}${isWrong ? ", disagrees" : ""}`;
    write(button.firstChild, String(port.mark ?? ""));
    set(button, {
      "data-kind": isDetour(port) ? "detour" : port.mark,
      "aria-label": `${port.name}: ${markWords(port)}${standing}`,
      "aria-pressed": port === this.#traced,
      "data-traced": port === this.#traced || port === this.#traced?.expected,
      "data-ticked": ticked,
      "data-wrong": isWrong,
    });
  }

  /** Light the port under the pointer or the cursor, and with it a detour's other end. */
  #light(port) {
    for (const [key, each] of this.play.ports) {
      set(this.#buttons.get(key), { "data-lit": each === port || each === port?.expected });
    }
  }

  #chooseTool(noting) {
    this.noting = noting;
    this.table.redraw();
  }

  #notesAt(key) {
    return this.noting && key !== this.#asked;
  }

  #press(key, port) {
    if (this.#notesAt(key) && !this.#locked) this.#note(key);
    else if (port) this.pressPort(port);
    else this.#toggleAtom(key);
  }

  #trace(port) {
    this.#traced = port;
    this.table.redraw();
    if (port) animate(this.ray, { opacity: [0, 1] }, 200);
  }

  #toggleAtom(key) {
    if (this.#locked) return;
    this.play.beginStep();
    this.play.toggleAtom(key);
    if (this.play.outcome) this.untrace();
    this.table.changed({ isMove: true });
  }

  /** Tick a port or dot a cell, or take that back. Returns whether a dot was laid or lifted. */
  #note(key) {
    if (this.#locked || this.play.atoms.has(key)) return null;
    this.play.beginStep();
    const port = this.play.ports.get(key);
    if (port) {
      this.play.toggleTick(port);
      this.table.changed({ isMove: false, note: key });
      return null;
    }
    const dotted = !this.play.dots.has(key);
    this.#dot(key, dotted);
    return dotted;
  }

  #dot(key, dotted) {
    if (this.#locked || this.play.atoms.has(key)) return;
    this.play.setDot(key, dotted);
    this.table.changed({ isMove: false, note: key });
  }

  /** The ring's corners hold no port, so a step onto one carries on round it. */
  #moveCursor([down, across]) {
    const [row, col] = [this.#cursor[0] + down, this.#cursor[1] + across];
    const from = this.play.ports.get(cellKey(this.#cursor));
    const [inDown, inAcross] = from ? INWARD[from.side] : [0, 0];
    const next = this.#buttons.get(cellKey([row, col]));
    (next ?? this.#buttons.get(cellKey([row + inDown, col + inAcross])))?.focus();
  }
};
