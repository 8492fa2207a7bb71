"""Running a fit: tasks, the executor, the cache, progress, and the stages that fill a study."""
