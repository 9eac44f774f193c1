// Breadth-first search over a chamber's states, for hints and for the boards that the page makes.

// A preset's boards have at most 85,140 states.
const MOST_STATES = 200_000;

/**
 * The first shortest plan from a state, or null if none has `most` pulses or fewer. It is
 * undefined if there were too many states to tell.
 */
function shortestPlan(chamber, start, most = Infinity) {
  if (isWon(chamber, start)) return "";
  const letters = EMITTER_LETTERS.slice(0, chamber.emitters.length);
  const keyOf = (state) => String.fromCharCode(...state.map(([row, col]) => row * 64 + col));
  const seen = new Set([keyOf(start)]);
  const queue = [[start, ""]];
  for (const [state, plan] of queue) {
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
