"""Reading and writing a box."""
