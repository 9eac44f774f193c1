"""Internal: the page on which a pack is played in a browser."""
