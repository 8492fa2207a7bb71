"""The native Structural Topic Model."""
