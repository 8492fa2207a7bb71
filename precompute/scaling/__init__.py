"""Ideological scaling: Wordscores, Wordfish, the following model and the news-sharing model."""
