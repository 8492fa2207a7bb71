"""The changes that a user makes to a study. They go to its notes, and outlive a refit."""
