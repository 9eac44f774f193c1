"""Internal: judging, generating, grading and the other jobs, each written once for any game."""
