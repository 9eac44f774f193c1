// What the dialogs hold: the list of puzzles, the table of times and a yes-or-no question.

const MOST_TIMES_SHOWN = 200;

function listPuzzles(pack, attempts, current, choose) {
  const tried = new Map();
  for (const found of attempts) {
    tried.set(found.record.id, [...(tried.get(found.record.id) ?? []), found]);
  }
  const sections = [...pack.sizes].flatMap(([size, entries]) => {
    const heading = pack.mixed ? `${entries[0].Board.title}: ${size}` : size;
    const cards = entries.map((entry) =>
      set(puzzleCard(entry, tried.get(entry.id) ?? []), {
        "aria-current": entry === current ? true : null,
        autofocus: entry === current ? "" : null,
        onclick: () => choose(entry),
      }),
    );
    const solved = cards.filter((card) => card.dataset.solved === "true").length;
    return [
      html("h3", {}, heading, " ", html("span", {}, `${solved} of ${entries.length} solved`)),
      fill(html("div", { class: "cards" }), cards),
    ];
  });
  fill(byId("puzzle-list"), sections);
}

function puzzleCard(entry, attempts) {
  const records = playedAs(entry, attempts).map(({ record }) => record);
  const solved = records.find(({ outcome }) => outcome === "solved");
  const best = bestScore(entry, attempts);
  let standing = records.length ? "Tried" : "Not tried";
  if (records.at(-1)?.outcome === "unfinished") standing = "In progress";
  if (solved) standing = solved.saw_solution ? "Saw the solution" : "Solved with help";
  if (best !== null) standing = `Best: ${entry.Board.scoreText(best)}`;
  return html(
    "button",
    { class: "card", "data-solved": Boolean(solved), title: entry.label },
    html("strong", { dir: "auto" }, entry.label),
    html("span", {}, ...(solved ? [icon("tick")] : []), standing),
  );
}

function listTimes(pack, attempts) {
  const shown = attempts.slice(-MOST_TIMES_SHOWN).reverse();
  const rows = shown.map(({ record }) =>
    html(
      "tr",
      {},
      html("td", {}, html("bdi", {}, pack.byId.get(record.id).label)),
      html("td", {}, clockText(record.seconds)),
      html("td", {}, String(record.moves)),
      html("td", {}, record.outcome, html("small", {}, remarks(record))),
    ),
  );
  fill(byId("times-rows"), rows);
  const which = shown.length < attempts.length ? `; here are the latest ${shown.length}` : "";
  byId("times-summary").textContent = attempts.length
    ? `${counted(attempts.length, "attempt")} at this page's puzzles${which}.`
    : "Nothing yet. Each attempt at a puzzle will be listed here.";
  byId("times-table").hidden = byId("download-times").disabled = !attempts.length;
}

function remarks({ classic, points, hints, undos, saw_solution }) {
  const all = [
    classic && counted(points, "point"),
    hints && counted(hints, "hint"),
    undos && counted(undos, "undo"),
    saw_solution && "saw the solution",
  ];
  return all.filter(Boolean).join(", ");
}

/** Call `agreed` if the player presses the button called `yes`. */
function ask(heading, text, yes, agreed) {
  byId("question-heading").textContent = heading;
  byId("question-text").textContent = text;
  byId("question-yes").textContent = yes;
  byId("question-yes").onclick = () => {
    byId("question").close();
    agreed();
  };
  byId("question").showModal();
}

// A press on the backdrop reaches the dialog itself, which its content otherwise covers.
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
}
