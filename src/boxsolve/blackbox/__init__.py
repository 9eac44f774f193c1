"""Internal: Black Box, where hidden atoms are deduced from what rays do."""
