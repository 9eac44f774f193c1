"""Internal: CP-SAT, CaDiCaL and numba plumbing that knows no game."""
