// A chamber as a picture: its floor, walls, rings, emitters and particles, and their movement.

class ChamberPieces {
  constructor({ chamber, letters }, fire) {
    this.chamber = chamber;
    const { rows, cols, walls, rings, emitters, particles } = chamber;
    const fixture = (kind, name, cell) =>
      this.#put(html("div", { class: `piece ${kind}`, role: "img" }), name, cell);

    this.wave = html("div", { class: "piece wave" });
    this.rings = rings.map((cell) => fixture("ring", "Ring", cell));
    this.emitters = letters.map((letter, place) => {
      const button = html(
        "button",
        { class: "piece emitter", "aria-keyshortcuts": letter, onclick: () => fire(letter) },
        html("span", {}, html("b", {}, letter)),
      );
      return this.#put(button, `Emitter ${letter}`, emitters[place]);
    });
    this.particles = particles.map(({ charge }, place) =>
      html(
        "div",
        { class: `piece particle ${charge === "-" ? "minus" : "plus"}`, role: "img" },
        html("span", {}, html("i"), html("b", {}, String(place + 1))),
      ),
    );
    const floor = html(
      "div",
      { class: "floor", "data-solid-emitters": chamberRules(chamber).emitters_block },
      ...Array.from({ length: rows * cols }, () => html("div", { class: "tile" })),
      ...walls.map((cell) => fixture("wall", "Wall", cell)),
      ...this.emitters,
      ...this.rings,
      ...this.particles,
      html("div", { class: "waves" }, this.wave),
    );
    this.element = set(html("div", { class: "board chamber", role: "group" }, floor, ...axes(chamber, 0)), {
      "aria-label": `Chamber of ${counted(rows, "row")} and ${counted(cols, "column")}`,
      "--rows": rows,
      "--cols": cols,
    });
  }

  /** Put the particles where `state` has them. CSS slides them there. */
  show(state, { locked, shown }) {
    const { particles, rings, emitters } = this.chamber;
    this.particles.forEach((node, place) => {
      const charge = particles[place].charge === "-" ? "negative" : "positive";
      this.#put(node, `Particle ${place + 1}, ${charge}`, state[place]);
      set(node, { "data-hint": shown?.particles?.includes(place) ? "look" : null });
    });
    this.rings.forEach((node, place) => set(node, { "data-filled": holds(state, rings[place]) }));
    this.emitters.forEach((node, place) => {
      set(node, { "data-covered": holds(state, emitters[place]), "aria-disabled": locked });
      set(node, { "data-hint": shown?.letter === EMITTER_LETTERS[place] ? "move" : null });
    });
  }

  /** Send a wave out from an emitter, and jolt each particle that is about to be stopped. */
  animatePulse(state, letter) {
    const { rows, cols, emitters } = this.chamber;
    const source = EMITTER_LETTERS.indexOf(letter);
    const emitter = emitters[source];
    const reach = 0.7 * Math.max(rows, cols);
    const spread = {
      padding: ["0em", `${reach}em`],
      margin: ["0em", `${-reach}em`],
      opacity: [1, 0],
    };
    set(this.wave, { "--row": emitter[0], "--col": emitter[1] });
    animate(this.wave, spread, { duration: 550, easing: "ease-out" });
    animate(this.emitters[source].firstChild, { scale: [1, 0.85, 1] }, 220);

    pulse(this.chamber, state, letter).forEach((cell, place) => {
      if (!sameCell(cell, state[place])) return;
      const aim = aimOf(this.chamber, place, cell, letter);
      const [down, across] = aim.map((line, axis) => Math.sign(line - cell[axis]));
      const jolt = { translate: ["0 0", `${across * 18}% ${down * 18}%`, "0 0"] };
      animate(this.particles[place].firstChild, jolt, { duration: 260, easing: "ease-out" });
    });
  }

  #put(node, name, cell) {
    const label = `${name}, ${spokenCell(cell)}`;
    return set(node, { "--row": cell[0], "--col": cell[1], "aria-label": label });
  }
}
