// What the page keeps in the browser. Each version's format is frozen, and the tests hold a sample
// of it. An attempt's key ends in the puzzle's id and a random token. A board is a chamber that the
// page made, and a puzzle is seen once its solution has been shown.
//
// Every attempt has a key of its own and best scores are worked out from the attempts, so there is
// no shared record for two tabs to fight over. What cannot be read is skipped and left as it is.

const STORE_VERSION = 2;
const ATTEMPT_KEY = /^boxsolve:2:attempt:([^:]+):/;
const VERSION_1_KEY = /^boxsolve:1:attempt:([^:]+):/;
const BOARD_PREFIX = "boxsolve:2:board:";
const SEEN_PREFIX = "boxsolve:1:seen:";
const THEME_KEY = "boxsolve:1:theme";
const OUTCOMES = ["unfinished", "solved", "lost", "restarted"];

class Store {
  /** Whatever the browser would not take, which lasts until the page closes. */
  #unkept = new Map();
  #blocked = false;

  /** Whether closing the page would lose something. */
  get forgetful() {
    return this.#blocked || this.#unkept.size > 0;
  }

  newKey(id) {
    const token = crypto.getRandomValues(new Uint32Array(2)).join("-");
    return `boxsolve:${STORE_VERSION}:attempt:${id}:${token}`;
  }

  /** The text under a key, or null. */
  text(key) {
    if (this.#unkept.has(key)) return this.#unkept.get(key);
    return this.#guarded((storage) => storage.getItem(key));
  }

  put(key, text) {
    try {
      localStorage.setItem(key, text);
      this.#unkept.delete(key);
    } catch {
      this.#unkept.set(key, text);
    }
  }

  /** Move the attempts that version 1 kept of these puzzles to today's format. */
  migrate(ids) {
    const wanted = new Set(ids);
    for (const key of this.#keys.filter((each) => wanted.has(each.match(VERSION_1_KEY)?.[1]))) {
      const record = parsed(this.text(key), fromVersion1);
      const moved = key.replace("1", STORE_VERSION);
      if (!record || this.text(moved) !== null) continue;
      this.put(moved, JSON.stringify(record));
      // If the browser would not take the new record, the old one stays for the next visit.
      if (!this.#unkept.has(moved)) this.#remove(key);
    }
  }

  /** The attempt under a key as `{key, text, record}`, or null if there is none to be read. */
  attempt(key) {
    const text = this.text(key);
    const record = parsed(text);
    return record && { key, text, record };
  }

  /** The attempts at the puzzles whose ids are given, in the order in which they were left. */
  attempts(ids) {
    const wanted = new Set(ids);
    const apart = (one, other, when) => Date.parse(one[when]) - Date.parse(other[when]);
    return this.#keys
      .filter((key) => wanted.has(key.match(ATTEMPT_KEY)?.[1]))
      .map((key) => this.attempt(key))
      .filter((found) => found && wanted.has(found.record.id))
      .sort(
        ({ record: one }, { record: other }) =>
          apart(one, other, "updated") ||
          one.saw_solution - other.saw_solution ||
          apart(one, other, "started"),
      );
  }

  /** The texts of the boards that a page made itself, by id. */
  get boards() {
    const keys = this.#keys.filter((key) => key.startsWith(BOARD_PREFIX));
    return new Map(keys.map((key) => [key.slice(BOARD_PREFIX.length), this.text(key)]));
  }

  putBoard(id, board) {
    this.put(BOARD_PREFIX + id, JSON.stringify(board));
  }

  /** A player who has seen a solution knows it in every later attempt too. */
  sawSolution(id) {
    return this.text(SEEN_PREFIX + id) !== null;
  }

  noteSolutionSeen(id) {
    if (!this.sawSolution(id)) this.put(SEEN_PREFIX + id, "true");
  }

  /** Erase what is known about these puzzles, so that the next player starts clean. */
  erase(ids) {
    for (const { key } of this.attempts(ids)) this.#remove(key);
    for (const id of ids) this.#remove(SEEN_PREFIX + id);
  }

  /** "light", "dark", or null to follow the system. */
  get theme() {
    const text = this.text(THEME_KEY);
    return text === "light" || text === "dark" ? text : null;
  }

  set theme(theme) {
    if (this.theme || this.text(THEME_KEY) === null) this.put(THEME_KEY, theme);
  }

  get #keys() {
    return [...new Set([...(this.#guarded(Object.keys) ?? []), ...this.#unkept.keys()])];
  }

  #remove(key) {
    this.#unkept.delete(key);
    this.#guarded((storage) => storage.removeItem(key));
  }

  /** Where storage is blocked, even naming `localStorage` throws. */
  #guarded(use) {
    try {
      return use(localStorage);
    } catch {
      this.#blocked = true;
      return null;
    }
  }
}

/** The attempt in a stored text, or null if it holds none that this page can read. */
function parsed(text, converted = (stored) => stored) {
  try {
    const record = converted(JSON.parse(text));
    return record.version === STORE_VERSION && isAttemptRecord(record) ? record : null;
  } catch {
    return null;
  }
}

/**
 * Version 1 did not count undos. A chamber's show as pulses fired that are not in its plan. They
 * were free, so a score keeps the standing that it was given.
 */
function fromVersion1(record) {
  if (record.version !== 1) return null;
  const plan = record.position?.plan;
  const undos = typeof plan === "string" ? Math.max(record.moves - plan.length, 0) : null;
  const added = { hints: 0, undos, classic: false, points: null, glance: false };
  const standing = record.outcome === "solved" ? { aided: false } : {};
  return { ...record, ...added, ...standing, version: STORE_VERSION };
}

function isAttemptRecord(record) {
  const amount = (value) => Number.isFinite(value) && value >= 0;
  const moment = (value) => typeof value === "string" && !Number.isNaN(Date.parse(value));
  // A classic game has a score after a wrong guess too.
  const scored = record.outcome === "solved" || (record.classic && record.outcome === "lost");
  return (
    [record.started, record.updated].every(moment) &&
    [record.seconds, record.moves, record.hints].every(amount) &&
    [record.undos, record.points].every((value) => value === null || amount(value)) &&
    [record.saw_solution, record.classic, record.glance].every((it) => typeof it === "boolean") &&
    OUTCOMES.includes(record.outcome) &&
    (scored ? amount(record.score) : record.score === null)
  );
}

/** An attempt has `aided` only where its own hints and undos do not settle this. */
const usedHelp = ({ aided, hints, undos }) => aided ?? (hints > 0 || undos > 0);

/** Of the attempts at one puzzle, those in the game that this page plays it as. */
const playedAs = (entry, attempts) =>
  attempts.filter(({ record }) => record.classic === entry.classic);

/** The attempts at one puzzle that told the player some of its rays, the earliest first. */
function sawRays(attempts) {
  return attempts
    .filter(({ record }) => !record.classic || record.points > 0 || record.score !== null)
    .sort((one, other) => Date.parse(one.record.started) - Date.parse(other.record.started));
}

/** The lowest score won without help, or null. A box is blank only once, so one game counts. */
function bestScore(entry, attempts) {
  return playedAs(entry, entry.classic ? sawRays(attempts).slice(0, 1) : attempts)
    .filter(({ record }) => record.score !== null && !record.saw_solution && !usedHelp(record))
    .reduce((best, { record }) => Math.min(best ?? Infinity, record.score), null);
}

/** Leafing through a pack is not attempting it, but a glance counts once an attempt follows it. */
function withoutIdleGlances(attempts) {
  const lastReal = new Map();
  attempts.forEach(({ record }, place) => record.glance || lastReal.set(record.id, place));
  return attempts.filter(({ record }, place) => place <= lastReal.get(record.id));
}
