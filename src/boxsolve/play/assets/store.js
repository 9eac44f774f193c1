// What the page keeps in the browser. The format is frozen: docs/play.md describes it.
//
// Every attempt has a key of its own and best scores are worked out from the attempts, so there is
// no shared record for two tabs to fight over. What cannot be read is skipped and left as it is.

const STORE_VERSION = 1;
const OUTCOMES = ["unfinished", "solved", "lost", "restarted"];

class Store {
  #prefix = `boxsolve:${STORE_VERSION}:`;
  /** Whatever the browser would not take, which lasts until the page closes. */
  #unkept = new Map();
  #blocked = false;

  /** Whether closing the page would lose something. */
  get forgetful() {
    return this.#blocked || this.#unkept.size > 0;
  }

  newKey(id) {
    const token = crypto.getRandomValues(new Uint32Array(2)).join("-");
    return `${this.#prefix}attempt:${id}:${token}`;
  }

  /** The text under a key, or null. */
  text(key) {
    return this.#unkept.get(key) ?? this.#guarded((storage) => storage.getItem(key)) ?? null;
  }

  put(key, text) {
    try {
      localStorage.setItem(key, text);
      this.#unkept.delete(key);
    } catch {
      this.#unkept.set(key, text);
    }
  }

  /** The attempt under a key as `{key, text, record}`, or null if there is none to be read. */
  attempt(key) {
    const text = this.text(key);
    try {
      const record = JSON.parse(text);
      return isAttemptRecord(record) ? { key, text, record } : null;
    } catch {
      return null;
    }
  }

  /** The attempts at the puzzles whose ids are given, in the order in which they began. */
  attempts(ids) {
    const start = `${this.#prefix}attempt:`;
    const keys = new Set([...(this.#guarded(Object.keys) ?? []), ...this.#unkept.keys()]);
    const wanted = new Set(ids);
    return [...keys]
      .filter((key) => key.startsWith(start) && wanted.has(key.split(":")[3]))
      .map((key) => this.attempt(key))
      .filter((found) => found && wanted.has(found.record.id))
      .sort((one, other) => Date.parse(one.record.started) - Date.parse(other.record.started));
  }

  /** A player who has seen a solution knows it in every later attempt too. */
  sawSolution(id) {
    return this.text(`${this.#prefix}seen:${id}`) !== null;
  }

  noteSolutionSeen(id) {
    if (!this.sawSolution(id)) this.put(`${this.#prefix}seen:${id}`, "true");
  }

  /** Erase what is known about these puzzles, so that the next player starts clean. */
  erase(ids) {
    const seen = ids.map((id) => `${this.#prefix}seen:${id}`);
    for (const key of [...this.attempts(ids).map((found) => found.key), ...seen]) {
      this.#unkept.delete(key);
      this.#guarded((storage) => storage.removeItem(key));
    }
  }

  /** "light", "dark", or null to follow the system. */
  get theme() {
    const text = this.text(`${this.#prefix}theme`);
    return text === "light" || text === "dark" ? text : null;
  }

  set theme(theme) {
    const key = `${this.#prefix}theme`;
    if (this.theme || this.text(key) === null) this.put(key, theme);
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

function isAttemptRecord(record) {
  const amount = (value) => Number.isFinite(value) && value >= 0;
  const moment = (value) => typeof value === "string" && !Number.isNaN(Date.parse(value));
  return (
    record?.version === STORE_VERSION &&
    moment(record.started) &&
    moment(record.updated) &&
    amount(record.seconds) &&
    amount(record.moves) &&
    OUTCOMES.includes(record.outcome) &&
    (record.outcome === "solved" ? amount(record.score) : record.score === null) &&
    typeof record.saw_solution === "boolean"
  );
}

/** The lowest score among attempts that won without help, or null. */
function bestScore(attempts) {
  return attempts
    .filter(({ record }) => record.outcome === "solved" && !record.saw_solution)
    .reduce((best, { record }) => Math.min(best ?? Infinity, record.score), null);
}

/** The attempt that was played last, or undefined. */
function latest(attempts) {
  const when = (found) => Date.parse(found.record.updated);
  return attempts.reduce((last, found) => (when(found) >= when(last) ? found : last), attempts[0]);
}
