"""Mending a chamber, and saying why no plan wins it."""
