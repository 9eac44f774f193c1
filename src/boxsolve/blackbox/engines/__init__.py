"""The engines that solve a box."""
