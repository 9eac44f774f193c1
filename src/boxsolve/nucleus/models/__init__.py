"""The constraint models of a chamber: a file for each encoding."""
