// The table that a board lies on: scoreboard, controls and keys, which are the same for both games.
//
// A game's board class has a `title`, a `mode`, a `scoreText(score)` and the `Play` class that holds
// a position. A board has an `element` and its `tools`, a `render(nudge)`, a `reveal(shown)`, a
// `key(event)`, a `hint()`, and the `figures`, `message` and `ruleNotes` to be shown beside it.
// A hint is three nudges, each a `text` and whatever its board needs to point at things.

const KEEP_EVERY_MS = 5000;
const MOST_COLUMNS_AT_USUAL_WIDTH = 14;
const TONE_ICONS = {
  plain: "info",
  hint: "bulb",
  solution: "eye",
  warning: "warning",
  lost: "cross",
  won: "tick",
  perfect: "star",
};

const store = new Store();
const embedded = (id) => JSON.parse(byId(id).textContent);
const pack = new Pack(embedded("entries"), embedded("recipes"), store);
store.migrate(pack.ids);
let attempt, board, best, beatBest;
/** Whether the player has left the last puzzle unsolved, which ends the pack as well. */
let passedLast;
/** The size of which a new board is being made, if any. */
let making = null;
/** For the position on the board: its `nudges`, how many were `taken`, and which is `shown`. */
let hint = null;

function lay(next) {
  const hadFocus = document.activeElement?.closest("#stage, #tools");
  board?.reveal(false);
  attempt = next;
  const { entry, play } = attempt;
  const { Board } = entry;
  board = new Board(play, { changed, redraw });
  hint = making = null;
  // A box that hides no atom is solved at sight.
  if (play.outcome) attempt.changed({ isMove: false });
  beatBest = passedLast = false;
  readScores();

  const { length } = pack.entries;
  document.title = [entry.label, byId("pack-title").textContent || Board.title].join(" · ");
  byId("game-title").textContent = Board.title;
  byId("name").textContent = byId("name").title = entry.label;
  byId("place").textContent = [
    ...(length > 1 && !pack.endless ? [`${entry.place} of ${length}`] : []),
    ...(pack.sizes.size > 1 ? [] : [entry.size]),
  ].join(" · ");
  document.body.classList.toggle("roomy", entry.puzzle.cols > MOST_COLUMNS_AT_USUAL_WIDTH);
  byId("size").value = entry.size;
  byId("rule-notes").textContent = board.ruleNotes;
  byId("stage").replaceChildren(board.element);
  byId("tools").replaceChildren(board.tools);
  for (const advice of document.querySelectorAll("[data-for]")) {
    advice.hidden = ![entry.puzzle.game, Board.mode].includes(advice.dataset.for);
  }
  render();
  if (hadFocus) focusBoard();
  // The address names the puzzle, so that a reload comes back to it.
  try {
    history.replaceState(null, "", `#${entry.id}`);
  } catch {
    // Some viewers of attachments forbid this, and the game does not depend on it.
  }
}

function focusBoard() {
  board.element.querySelector("button:not([tabindex='-1'])").focus({ preventScroll: true });
}

function openPuzzle(entry) {
  if (attempt) keepTime();
  lay(Attempt.at(entry, store));
  scrollTo(0, 0);
}

/** The page stays alive while the board is made, and the player may go elsewhere meanwhile. */
async function openNewBoard(size) {
  if (making === size) return;
  making = size;
  render();
  const entry = await pack.make(size);
  if (making === size) openPuzzle(entry);
}

/** Show what depends on the stored attempts: the best score, and the end of the pack. */
function readScores() {
  const { entry } = attempt;
  best = bestScore(entry, store.attempts([entry.id]));
  const solved = solvedIds();
  const left = passedLast || attempt.over || solved.has(entry.id) || store.sawSolution(entry.id);
  byId("ending").hidden = pack.endless || !left || pack.after(entry, doneIds()) !== undefined;
  const tally = `You solved ${solved.size} of ${counted(pack.entries.length, "puzzle")}.`;
  write(byId("ending-tally"), tally);
}

function solvedIds() {
  const records = store.attempts(pack.ids).map((found) => found.record);
  const counts = ({ id, outcome, classic }) =>
    outcome === "solved" && classic === pack.byId.get(id).classic;
  return new Set(records.filter(counts).map(({ id }) => id));
}

/** The puzzles that New game passes over. Any guess finishes a classic box. */
function doneIds() {
  const guessed = pack.entries.filter(({ id, classic }) => classic && store.sawSolution(id));
  return new Set([...solvedIds(), ...guessed.map(({ id }) => id)]);
}

/** `note` is where a dot or a tick has changed. A hint outlasts any but that at its own cell. */
function changed(change) {
  if (!change.note || change.note === hint?.nudges[2].press) hint = null;
  attempt.changed(change);
  if (attempt.over) {
    const before = best;
    readScores();
    beatBest = before !== null && best < before;
  }
  render();
  if (attempt.over) byId("ending").scrollIntoView({ block: "nearest" });
}

/** The board has something new to say, though its position is the same. */
function redraw() {
  if (hint) hint.spoken = false;
  render();
}

function render() {
  const { play, entry, record } = attempt;
  const nudge = board.revealed ? null : hint?.nudges[hint.shown - 1];
  board.render(nudge);
  const { tone, headline, detail, spoken = "" } = message(nudge);
  for (const part of ["stage", "tools"]) byId(part).classList.toggle("waiting", making !== null);
  set(byId("table"), { "data-tone": tone });
  set(byId("status-icon"), { href: `#icon-${TONE_ICONS[tone]}` });
  write(byId("headline"), headline);
  write(byId("detail"), beatBest && !board.revealed && !making ? `${detail} A new best!` : detail);
  write(byId("spoken"), spoken);

  const figures = [...board.figures(best), ["time", "Time", ""]].map(([name, label, value]) =>
    html("div", {}, html("dt", {}, label), html("dd", { id: `figure-${name}` }, `${value ?? "–"}`)),
  );
  byId("figures").replaceChildren(...figures);
  set(byId("undo"), { "aria-disabled": !canUndo() });
  set(byId("hint"), { "aria-disabled": !canHint() });
  set(byId("solution"), { "aria-pressed": board.revealed });
  byId("restart").classList.toggle("primary", attempt.over && play.thinking);
  const nowhereToGo = pack.entries.length === 1 && !byId("ending").hidden;
  set(byId("new-game"), { "aria-disabled": nowhereToGo || making !== null });
  byId("new-game").classList.toggle("primary", !play.thinking && byId("ending").hidden);
  // A guess shows the solution, but only after its own score is made.
  byId("seen-note").hidden = play.showsAnswer ? !record.saw_solution : !store.sawSolution(entry.id);
  byId("help-note").hidden = !attempt.aided;
  byId("replay-note").hidden = !(byId("seen-note").hidden && attempt.isReplay);
  tick();
}

function message(nudge) {
  if (making) return { tone: "plain", headline: "Making a new board…", detail: "" };
  if (!nudge || !hint.spoken) return board.message;
  return { tone: "hint", headline: `Hint ${hint.shown} of 3.`, detail: nudge.text };
}

function tick() {
  const watching = !document.hidden && !making && !document.querySelector("dialog[open]");
  attempt.clock.tick(watching && attempt.timed);
  write(byId("figure-time"), clockText(attempt.seconds));
  byId("storage-note").hidden = !store.forgetful;
}

function keepTime() {
  tick();
  attempt.keep();
}

const canUndo = () => attempt.play.canUndo && !attempt.play.outcome && !board.revealed;

const canHint = () => attempt.play.thinking && !board.revealed;

function undo() {
  if (!canUndo()) return;
  hint = null;
  attempt.play.undo();
  attempt.helped("undos");
  render();
}

/** Show the next nudge. Reading one again, or going round after the third, is free. */
function nudge() {
  if (!canHint()) return;
  hint ??= { nudges: board.hint(), taken: 0, shown: 0, spoken: true };
  if (hint.spoken) hint.shown = (hint.shown % 3) + 1;
  hint.spoken = true;
  if (hint.shown > hint.taken) {
    hint.taken = hint.shown;
    attempt.helped("hints");
  }
  render();
}

function restart() {
  const again = () => {
    tick();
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
    readScores();
    redraw();
  };
  const cost = "From then on, your attempts at this puzzle are marked and earn no best score.";
  if (board.revealed || store.sawSolution(attempt.entry.id)) toggle();
  else ask("Show the solution?", cost, "Show it", toggle);
}

function newGame() {
  const [{ entry }, done] = [attempt, doneIds()];
  const next = pack.after(entry, done);
  if (making) return;
  if (next) openPuzzle(next);
  else if (pack.canMake(entry.size)) openNewBoard(entry.size);
  else if (!pack.endless && byId("ending").hidden) {
    passedLast = true;
    readScores();
    render();
    byId("ending").scrollIntoView({ block: "nearest" });
  } else if (pack.entries.length > 1) openPuzzle(pack.again(entry, done));
}

function allAttempts() {
  keepTime();
  return withoutIdleGlances(store.attempts(pack.ids));
}

function showPuzzles() {
  listPuzzles(pack, allAttempts(), attempt.entry, (entry) => {
    byId("puzzles").close();
    if (entry !== attempt.entry) openPuzzle(entry);
  });
  byId("puzzles").showModal();
}

const showHelp = () => byId("help").showModal();

function showTimes() {
  byId("times").showModal();
  listTimes(pack, allAttempts());
}

function downloadTimes() {
  download("times.csv", "text/csv", timesCsv(pack, allAttempts()));
}

function forget() {
  const loss = "This erases every attempt and best score for this page's puzzles, for good.";
  ask("Erase your times?", loss, "Erase them", () => {
    store.erase(pack.ids);
    lay(new Attempt(attempt.entry, store));
    listTimes(pack, allAttempts());
  });
}

/** Another tab has written. Follow it if it played on in this attempt, or solved a lost board. */
function follow({ key, newValue }) {
  pack.takeUpMade();
  const theirs = key === attempt.key ? store.attempt(key) : null;
  const same = (part) =>
    JSON.stringify(theirs.record[part]) === JSON.stringify(attempt.record[part]);
  const erased = key === attempt.key && newValue === null;
  const outdone = attempt.over && attempt.play.thinking && attempt.overtaken;
  if (theirs && same("position") && same("outcome")) attempt.adopt(theirs);
  else if (theirs || erased || outdone) lay(Attempt.at(attempt.entry, store));
  readScores();
  render();
}

function onKey(event) {
  if (event.altKey || making || document.querySelector("dialog[open]")) return;
  // An arrow on the closed size menu would change the puzzle. Space or Enter opens its list.
  if (event.target === byId("size") && event.key.startsWith("Arrow")) event.preventDefault();
  const key = event.key.toLowerCase();
  const chord = event.ctrlKey || event.metaKey;
  const shortcuts = chord
    ? { z: event.shiftKey ? null : undo }
    : { t: nudge, u: undo, r: restart, s: toggleSolution, n: newGame, "?": showHelp };
  if (shortcuts[key]) {
    event.preventDefault();
    if (!event.repeat || shortcuts[key] === undo) shortcuts[key]();
  } else if (!chord && board.key(event)) {
    event.preventDefault();
  }
}

let sceneAtFirstClick = null;

/**
 * The first click of a double click may open or close a dialog, or bring another puzzle or the
 * ending. The second was not meant for whatever is then under the pointer.
 */
function dropStrayClick(event) {
  const dialogs = [...document.querySelectorAll("dialog[open]")].map(({ id }) => id);
  const scene = [...dialogs, attempt.entry.id, making, byId("ending").hidden].join();
  if (event.detail <= 1) sceneAtFirstClick = scene;
  else if (scene !== sceneAtFirstClick) {
    event.preventDefault();
    event.stopPropagation();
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
    hint: nudge,
    restart,
    forget,
    solution: toggleSolution,
    "new-game": newGame,
    "open-puzzles": showPuzzles,
    "open-times": showTimes,
    "open-help": showHelp,
    "download-times": downloadTimes,
    "send-times": downloadTimes,
    "download-pack": () => download("puzzles.jsonl", "application/jsonl", packJsonl(pack)),
    theme() {
      const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
      store.theme = other;
      applyTheme(other);
    },
  };
  for (const [id, onclick] of Object.entries(buttons)) set(byId(id), { onclick });

  const size = fill(byId("size"), pack.sizeOptions());
  byId("size-choice").hidden = pack.sizes.size === 1;
  size.addEventListener("change", () => {
    const first = pack.firstOf(size.value, doneIds());
    focusBoard();
    if (first) openPuzzle(first);
    else openNewBoard(size.value);
  });

  const named = () => pack.byId.get(location.hash.slice(1));
  const lastPlayed = pack.byId.get(store.attempts(pack.ids).at(-1)?.record.id);
  openPuzzle(named() ?? lastPlayed ?? pack.entries[0]);

  setInterval(tick, TICK_MS);
  new MutationObserver(tick).observe(document.body, { subtree: true, attributeFilter: ["open"] });
  setInterval(keepTime, KEEP_EVERY_MS);
  document.addEventListener("visibilitychange", keepTime);
  addEventListener("pagehide", keepTime);
  addEventListener("storage", follow);
  addEventListener("keydown", onKey);
  for (const type of ["mousedown", "click"]) addEventListener(type, dropStrayClick, true);
  addEventListener("hashchange", () => named() && openPuzzle(named()));
}

start();
