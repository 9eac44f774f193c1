"""Walkthroughs and hints for a box."""
