"""The study folder: writing it, reading it, the user's notes, and exports."""
