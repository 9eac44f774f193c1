// The two files that a player sends back: the times, and the puzzles that they belong to.

const TIMES_COLUMNS =
  "id,name,game,seconds,moves,outcome,solved,saw_solution,hints,undos,classic,points".split(",");

/** The CSV that `boxsolve grade --times` reads, with a row for each attempt. */
function timesCsv(pack, attempts) {
  const rows = attempts.map(({ record }) => {
    const { name, game } = pack.byId.get(record.id).puzzle;
    const row = { ...record, name: csvText(name ?? ""), game, solved: record.outcome === "solved" };
    return TIMES_COLUMNS.map((column) => row[column]).join();
  });
  return [TIMES_COLUMNS.join(), ...rows, ""].join("\r\n");
}

/** A cell that no spreadsheet runs as a formula. `core.spreadsheet.unguarded` undoes the guard. */
function csvText(text) {
  const guarded = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function packJsonl(pack) {
  return pack.entries.map((entry) => `${JSON.stringify(entry.puzzle)}\n`).join("");
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  // The browser reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
