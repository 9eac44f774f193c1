"""Internal: from a run's store to tables, figures and a report. Nothing here solves a puzzle."""
