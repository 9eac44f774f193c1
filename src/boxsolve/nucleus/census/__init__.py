"""Counting every chamber of one shape."""
