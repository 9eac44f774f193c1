"""Internal: from files to puzzles. Sources, decoding, JSON and text grids, knowing no game."""
