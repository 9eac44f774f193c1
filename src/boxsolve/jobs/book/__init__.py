"""`draw`: puzzles as pictures and books, and as walkthroughs and in notebooks."""
