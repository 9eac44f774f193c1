"""Internal: what both games stand on. Nothing here knows a rule of either."""
