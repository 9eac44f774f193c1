"""Making a box that meets requirements, or sets a record."""
