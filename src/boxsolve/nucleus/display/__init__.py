"""A chamber in a terminal, a picture and the play page."""
