"""How hard a chamber is."""
