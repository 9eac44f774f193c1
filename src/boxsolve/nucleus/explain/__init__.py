"""Walkthroughs and hints for a chamber."""
