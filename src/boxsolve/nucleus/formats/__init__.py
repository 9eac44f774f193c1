"""Reading and writing a chamber."""
