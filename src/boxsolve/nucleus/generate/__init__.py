"""Making a chamber that meets requirements, or sets a record."""
