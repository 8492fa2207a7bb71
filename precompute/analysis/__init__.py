"""Statistics: plain functions from arrays to arrays and tables."""
