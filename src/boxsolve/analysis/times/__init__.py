"""Internal: people's solving times, read and compared with the measures."""
