"""`export`: puzzles as packs, as formulas and tasks for other programs, or as a website."""
