// Breadth-first search over a chamber's states, for hints and for the boards that the page makes.

// A preset's boards have at most 85,140 states.
const MOST_STATES = 200_000;
const STATES_BETWEEN_PAUSES = 500;

/**
 * The first shortest plan from a state, or null if none has `most` pulses or fewer. It is
 * undefined if there were too many states to tell.
 */
function shortestPlan(chamber, start, most) {
  const search = planSearch(chamber, start, most);
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
  }
}

/** As `shortestPlan`, where the browser may draw and answer the player every few milliseconds. */
async function shortestPlanWithPauses(chamber, start) {
  const search = planSearch(chamber, start, Infinity);
  // A message comes back at once, where a timer would be slowed, above all in a hidden tab.
  const { port1, port2 } = new MessageChannel();
  for (;;) {
    await new Promise((resume) => {
      port1.onmessage = resume;
      port2.postMessage(null);
    });
    const { done, value } = search.next();
    if (!done) continue;
    port1.close();
    return value;
  }
}

function* planSearch(chamber, start, most) {
  if (isWon(chamber, start)) return "";
  const letters = EMITTER_LETTERS.slice(0, chamber.emitters.length);
  const keyOf = (state) => String.fromCharCode(...state.map(([row, col]) => row * 64 + col));
  const seen = new Set([keyOf(start)]);
  const queue = [[start, ""]];
  for (const [turn, [state, plan]] of queue.entries()) {
    if ((turn + 1) % STATES_BETWEEN_PAUSES === 0) yield;
    if (plan.length >= most) break;
    if (seen.size > MOST_STATES) return undefined;
    for (const letter of letters) {
      const next = pulse(chamber, state, letter);
      if (seen.size === seen.add(keyOf(next)).size) continue;
      if (isWon(chamber, next)) return plan + letter;
      queue.push([next, plan + letter]);
    }
  }
  return null;
}
