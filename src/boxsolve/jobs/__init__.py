"""Internal: one home for each job, with its public function, its options and its work."""
