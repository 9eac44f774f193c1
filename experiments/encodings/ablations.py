"""The lean encoding with an idea left out."""

import boxsolve

IDEAS = {
    "blackbox": ("sharing", "labels", "clearing"),
    "nucleus": ("pruning", "pairs", "implied"),
}

for game, ideas in IDEAS.items():
    for idea in ideas:
        boxsolve.register_encoding(game, f"no-{idea}", without=idea)
boxsolve.register_encoding("blackbox", "no-ideas", without=IDEAS["blackbox"])
