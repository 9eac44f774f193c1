"""Internal: shapes, page layout and picture formats. Nothing here knows a game or a solver."""
