// Fair boards that the page makes itself, with the ids that Python gives them.

/** An entry for a random fair board of a recipe's size and counts. */
async function makeChamber(recipe) {
  for (;;) {
    const chamber = randomChamber(recipe);
    const plan = await shortestPlanWithPauses(chamber, stateAfter(chamber, ""));
    if (plan?.length >= recipe.least_par) return chamberEntry(chamber, plan);
  }
}

/** Any board, each as likely as the next. Rings and particles stand on no wall or emitter. */
function randomChamber({ rows, cols, walls, emitters, particles }) {
  const draw = (cells, count) =>
    Array.from({ length: count }, () => cells.splice(Math.random() * cells.length, 1)[0]);
  const free = Array.from({ length: rows * cols }, (_, place) => [
    Math.floor(place / cols) + 1,
    (place % cols) + 1,
  ]);
  const charged = (at) => ({ at, charge: Math.random() < 0.5 ? "-" : "+" });
  return {
    game: "nucleus",
    rows,
    cols,
    walls: inReadingOrder(draw(free, walls)),
    emitters: inReadingOrder(draw(free, emitters)),
    rings: inReadingOrder(draw([...free], particles)),
    particles: draw(free, particles).map(charged),
  };
}

/** What the page must know of a chamber, or null unless the plan wins it. */
function chamberEntry(chamber, plan) {
  if (!isWon(chamber, stateAfter(chamber, plan))) return null;
  const answer = { plan, budget: plan.length + slackOf(chamber) };
  return { id: chamberId(chamber), puzzle: { ...chamber, par: plan.length }, answer };
}

const slackOf = ({ slack, rows, cols }) => slack ?? (rows <= 5 && cols <= 5 ? 3 : 4);

/** As `Chamber.id`, for a chamber with no variant. */
function chamberId(chamber) {
  const { rows, cols, walls, emitters, rings, particles } = chamber;
  const rules = chamberRules(chamber);
  const parts = [inReadingOrder(walls), emitters, inReadingOrder(rings), stateAfter(chamber, "")];
  const cells = parts.map((part) => hex(part.flat(), 2)).join("00");
  const charges = particles.map(({ charge }) => charge).join("");
  const options = `${+rules.emitters_block}${+rules.vacated_cells_free} ${slackOf(chamber)}`;
  return `nu-${sha256(`${rows}x${cols} ${cells} ${charges} ${options}`).slice(0, 16)}`;
}

const hex = (numbers, digits) =>
  numbers.map((number) => (number >>> 0).toString(16).padStart(digits, "0")).join("");

/** Of ASCII text, in hex. The browser's own is missing from a page served over plain HTTP. */
function sha256(text) {
  const primes = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
  const turned = (word, by) => (word >>> by) | (word << (32 - by));
  const mixed = (word, one, other) => turned(word, one) ^ turned(word, other);

  const bytes = new Uint8Array(Math.ceil((text.length + 9) / 64) * 64);
  bytes.set([...new TextEncoder().encode(text), 0x80]);
  const message = new DataView(bytes.buffer);
  message.setUint32(bytes.length - 4, text.length * 8);

  let hash = primes.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
  for (let block = 0; block < bytes.length; block += 64) {
    const words = Array.from({ length: 16 }, (_, place) => message.getInt32(block + 4 * place));
    let state = hash;
    primes.forEach((prime, round) => {
      const [far, near] = [words[round + 1], words[round + 14]];
      const spread = (mixed(far, 7, 18) ^ (far >>> 3)) + (mixed(near, 17, 19) ^ (near >>> 10));
      words.push((words[round] + words[round + 9] + spread) | 0);
      const [a, b, c, d, e, f, g, h] = state;
      const chosen = (mixed(e, 6, 11) ^ turned(e, 25)) + ((e & f) ^ (~e & g));
      const sum = h + chosen + fraction(Math.cbrt(prime)) + words[round];
      const majority = (mixed(a, 2, 13) ^ turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      state = [(sum + majority) | 0, a, b, c, (d + sum) | 0, e, f, g];
    });
    hash = hash.map((word, place) => (word + state[place]) | 0);
  }
  return hex(hash, 8);
}
