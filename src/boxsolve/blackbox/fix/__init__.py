"""Mending a box: its mistyped ports, its too few rays, or its atoms."""
