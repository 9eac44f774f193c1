"""Counting every box of one shape."""
