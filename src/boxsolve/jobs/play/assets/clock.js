// Active seconds: the time for which a player could see the board.

const TICK_MS = 250;
// A gap this long between two ticks means that the computer was asleep.
const ASLEEP_MS = 10_000;

class Clock {
  #readAt = null;

  constructor(seconds) {
    this.seconds = seconds;
  }

  get running() {
    return this.#readAt !== null;
  }

  /** Count the time since the last call, and say whether to count the time until the next. */
  tick(running) {
    const now = performance.now();
    if (this.#readAt !== null && now - this.#readAt < ASLEEP_MS) {
      this.seconds += (now - this.#readAt) / 1000;
    }
    this.#readAt = running ? now : null;
  }
}

/** Such as "0:07" or "1:02:03". */
function clockText(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}
