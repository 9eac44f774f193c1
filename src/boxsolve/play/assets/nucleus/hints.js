// Hints for a chamber, in the words of `boxsolve.hint`: where to look, what that shows, the move.

/** The three nudges for the best next pulse, or for the pulse at which the board was lost. */
function chamberHint({ chamber, plan, solution, budget }) {
  const wayOn = (used) =>
    solution.startsWith(plan.slice(0, used))
      ? solution.slice(used)
      : shortestPlan(chamber, stateAfter(chamber, plan.slice(0, used)), budget - used);
  const rest = wayOn(plan.length);
  if (rest) return pulseNudges(chamber, plan, rest);

  // A lost board stays lost, so the pulse that lost it can be found by halving.
  let [good, bad, unsure] = [0, plan.length, rest === undefined];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    const way = unsure && !solution.startsWith(plan.slice(0, middle)) ? undefined : wayOn(middle);
    if (way) good = middle;
    else [bad, unsure] = [middle, way === undefined];
  }
  const [fired, instead] = [`pulse ${bad} (${plan[good]})`, wayOn(good)[0]];
  const back = plan.length < budget ? `Undo ${counted(plan.length - good, "pulse")}` : "Restart";
  const again = plan.length < budget || !good ? "" : `, fire ${plan.slice(0, good)} again`;
  const lost = `The board can no longer be won within the budget of ${budget}.`;
  return [
    rest === null ? lost : "There are too many positions to search from here.",
    unsure ? `It could still be won before ${fired}.` : `It was lost at ${fired}.`,
    `${back}${again}, and fire ${instead}.`,
  ].map((text) => ({ text }));
}

function pulseNudges(chamber, plan, rest) {
  const [letter] = rest;
  const before = stateAfter(chamber, plan);
  const after = pulse(chamber, before, letter);
  // A shortest plan has no pulse that moves nothing.
  const place = before.findIndex((cell, each) => !sameCell(cell, after[each]));
  const [[row, col], to] = [before[place], after[place]];
  const way = to[0] === row ? (to[1] < col ? "left" : "right") : to[0] < row ? "up" : "down";
  const ahead = rest[1] ? `leaves ${counted(rest.length - 1, "pulse")} to play, for` : "is";
  const particles = [place];
  return [
    { text: `Look at particle ${place + 1}.`, particles },
    { text: `It must go ${way} to ${cellName(to)}.`, particles },
    { text: `Fire ${letter}. That ${ahead} a win in ${plan.length + rest.length}.`, letter },
  ];
}
