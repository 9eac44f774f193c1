// The table that a board lies on: scoreboard, controls and keys, which are the same for both games.
//
// A game's board class has a `title`, a `scoreText(score)` and the `Play` class that holds a
// position. A board has an `element` and its `tools`, a `render()`, a `reveal(shown)`, a
// `key(event)`, and the `figures`, `message` and `ruleNotes` to be shown beside it.

const KEEP_EVERY_MS = 5000;
const MOST_COLUMNS_AT_USUAL_WIDTH = 14;
const TONE_ICONS = {
  plain: "info",
  solution: "eye",
  warning: "warning",
  lost: "cross",
  won: "tick",
  perfect: "star",
};

const store = new Store();
const pack = new Pack(JSON.parse(byId("entries").textContent));
let attempt, board, best, beatBest;

function lay(next) {
  const hadFocus = document.activeElement?.closest("#stage, #tools");
  board?.reveal(false);
  attempt = next;
  const { entry, play } = attempt;
  const Board = BOARDS[entry.puzzle.game];
  board = new Board(play, { changed, redraw: render });
  // A box that hides no atom is solved at sight.
  if (play.outcome) attempt.changed({ isMove: false });
  beatBest = false;
  readBest();

  const siblings = pack.sizes.get(entry.size);
  document.title = [entry.label, byId("pack-title").textContent || Board.title].join(" · ");
  byId("game-title").textContent = Board.title;
  byId("name").textContent = byId("name").title = entry.label;
  byId("place").textContent = [
    ...(siblings.length > 1 ? [`${entry.number} of ${siblings.length}`] : []),
    ...(pack.sizes.size > 1 ? [] : [entry.size]),
  ].join(" · ");
  document.body.classList.toggle("roomy", entry.puzzle.cols > MOST_COLUMNS_AT_USUAL_WIDTH);
  byId("size").value = entry.size;
  byId("rule-notes").textContent = board.ruleNotes;
  byId("stage").replaceChildren(board.element);
  byId("tools").replaceChildren(board.tools);
  for (const advice of document.querySelectorAll("[data-for]")) {
    advice.hidden = advice.dataset.for !== entry.puzzle.game;
  }
  render();
  if (hadFocus) board.element.querySelector("button:not([tabindex='-1'])").focus();
  // The address names the puzzle, so that a reload comes back to it.
  try {
    history.replaceState(null, "", `#${entry.id}`);
  } catch {
    // Some viewers of attachments forbid this, and the game does not depend on it.
  }
}

function openPuzzle(entry) {
  attempt?.keep();
  lay(Attempt.at(entry, store));
}

function readBest() {
  best = bestScore(store.attempts([attempt.entry.id]));
}

function solvedIds() {
  const records = store.attempts(pack.ids).map((found) => found.record);
  return new Set(records.filter(({ outcome }) => outcome === "solved").map(({ id }) => id));
}

function changed(change) {
  attempt.changed(change);
  if (attempt.over) {
    const before = best;
    readBest();
    beatBest = before !== null && best < before;
  }
  render();
}

function render() {
  const { play, entry } = attempt;
  board.render();
  const { tone, headline, detail, spoken = "" } = board.message;
  set(byId("table"), { "data-tone": tone });
  set(byId("status-icon"), { href: `#icon-${TONE_ICONS[tone]}` });
  write(byId("headline"), headline);
  write(byId("detail"), beatBest && !board.revealed ? `${detail} A new best!` : detail);
  write(byId("spoken"), spoken);

  const figures = [...board.figures(best), ["time", "Time", ""]].map(([name, label, value]) =>
    html("div", {}, html("dt", {}, label), html("dd", { id: `figure-${name}` }, `${value ?? "–"}`)),
  );
  byId("figures").replaceChildren(...figures);
  set(byId("undo"), { "aria-disabled": !canUndo() });
  set(byId("solution"), { "aria-pressed": board.revealed });
  byId("restart").classList.toggle("primary", play.outcome === "lost");
  byId("new-game").classList.toggle("primary", play.outcome === "solved");
  byId("seen-note").hidden = !store.sawSolution(entry.id);
  tick();
}

function tick() {
  const watching = !document.hidden && !document.querySelector("dialog[open]");
  attempt.clock.tick(watching && !attempt.play.outcome);
  write(byId("figure-time"), clockText(attempt.seconds));
  byId("storage-note").hidden = !store.forgetful;
}

const canUndo = () => attempt.play.canUndo && !attempt.play.outcome && !board.revealed;

function undo() {
  if (!canUndo()) return;
  attempt.play.undo();
  changed({ isMove: false });
}

function restart() {
  const again = () => {
    attempt.giveUp();
    lay(new Attempt(attempt.entry, store));
  };
  const warning = attempt.play.restartWarning;
  if (warning) ask("Start again?", warning, "Restart", again);
  else again();
}

function toggleSolution() {
  const toggle = () => {
    if (!board.revealed) attempt.seeSolution();
    board.reveal(!board.revealed);
    render();
  };
  const cost = "From then on, your attempts at this puzzle are marked and earn no best score.";
  if (board.revealed || store.sawSolution(attempt.entry.id)) toggle();
  else ask("Show the solution?", cost, "Show it", toggle);
}

function newGame() {
  if (pack.entries.length > 1) openPuzzle(pack.after(attempt.entry, solvedIds()));
}

function allAttempts() {
  tick();
  attempt.keep();
  return store.attempts(pack.ids);
}

function showPuzzles() {
  listPuzzles(pack, allAttempts(), attempt.entry, (entry) => {
    byId("puzzles").close();
    if (entry !== attempt.entry) openPuzzle(entry);
  });
  byId("puzzles").showModal();
}

function showTimes() {
  byId("times").showModal();
  listTimes(pack, allAttempts());
}

function forget() {
  const loss = "This erases every attempt and best score for this page's puzzles, for good.";
  ask("Erase your times?", loss, "Erase them", () => {
    store.erase(pack.ids);
    lay(new Attempt(attempt.entry, store));
    listTimes(pack, allAttempts());
  });
}

/** Another tab has written. If it played on in this very attempt, follow it. */
function follow({ key, newValue }) {
  const theirs = key === attempt.key ? store.attempt(key) : null;
  const same = (part) =>
    JSON.stringify(theirs.record[part]) === JSON.stringify(attempt.record[part]);
  if (theirs && same("position") && same("outcome")) attempt.adopt(theirs);
  else if (theirs || (key === attempt.key && newValue === null))
    lay(Attempt.at(attempt.entry, store));
  readBest();
  render();
}

function onKey(event) {
  // The size menu keeps the focus once it has been used, but it needs no letters.
  const forMenu = event.target === byId("size") && !/^\S$/.test(event.key);
  if (event.altKey || forMenu || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const chord = event.ctrlKey || event.metaKey;
  const shortcuts = chord
    ? { z: event.shiftKey ? null : undo }
    : { u: undo, r: restart, s: toggleSolution, n: newGame, "?": () => byId("help").showModal() };
  if (shortcuts[key]) {
    event.preventDefault();
    if (!event.repeat || shortcuts[key] === undo) shortcuts[key]();
  } else if (!chord && board.key(event)) {
    event.preventDefault();
  }
}

function applyTheme(theme) {
  document.documentElement.dataset.theme = theme;
  set(byId("theme"), { "aria-pressed": theme === "dark" });
}

function start() {
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const usualTheme = () => applyTheme(store.theme ?? (systemDark.matches ? "dark" : "light"));
  usualTheme();
  systemDark.addEventListener("change", usualTheme);

  const buttons = {
    undo,
    restart,
    forget,
    solution: toggleSolution,
    "new-game": newGame,
    "open-puzzles": showPuzzles,
    "open-times": showTimes,
    "open-help": () => byId("help").showModal(),
    "download-times": () => download("times.csv", "text/csv", timesCsv(pack, allAttempts())),
    "download-pack": () => download("puzzles.jsonl", "application/jsonl", packJsonl(pack)),
    theme() {
      const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
      store.theme = other;
      applyTheme(other);
    },
  };
  for (const [id, onclick] of Object.entries(buttons)) set(byId(id), { onclick });
  set(byId("new-game"), { "aria-disabled": pack.entries.length === 1 });

  const size = fill(byId("size"), pack.sizeOptions());
  byId("size-choice").hidden = pack.sizes.size === 1;
  set(size, { onchange: () => openPuzzle(pack.firstOf(size.value, solvedIds())) });

  const named = () => pack.byId.get(location.hash.slice(1));
  const lastPlayed = pack.byId.get(latest(store.attempts(pack.ids))?.record.id);
  openPuzzle(named() ?? lastPlayed ?? pack.entries[0]);

  const keepTime = () => {
    tick();
    attempt.keep();
  };
  setInterval(tick, TICK_MS);
  new MutationObserver(tick).observe(document.body, { subtree: true, attributeFilter: ["open"] });
  setInterval(keepTime, KEEP_EVERY_MS);
  document.addEventListener("visibilitychange", keepTime);
  addEventListener("pagehide", keepTime);
  addEventListener("storage", follow);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => named() && openPuzzle(named()));
}

start();
