"""Results that are quick enough to compute on demand from a stored study."""
