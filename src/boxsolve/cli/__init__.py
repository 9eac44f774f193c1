"""Internal: the commands. This is the only code that prints or exits."""
