"""The engines that solve a chamber."""
