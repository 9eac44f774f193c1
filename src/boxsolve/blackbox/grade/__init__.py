"""How hard a box is."""
