"""Internal: Nucleus, where each pulse moves every particle and all must end on rings."""
