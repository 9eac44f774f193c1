"""The classic game, in which a player chooses each ray in turn."""
