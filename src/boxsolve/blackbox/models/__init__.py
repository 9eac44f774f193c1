"""The constraint models of a box: a file for each encoding."""
