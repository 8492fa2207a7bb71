"""From answers to word counts: languages, non-answers, cleaning and the user's edits."""
