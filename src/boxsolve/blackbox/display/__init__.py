"""A box in a terminal, a picture and the play page."""
