"""Internal home of the functions that `boxsolve` exports. Each serves both games."""
