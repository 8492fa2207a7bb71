"""The study folder: writing it, reading it, and the user's notes."""
