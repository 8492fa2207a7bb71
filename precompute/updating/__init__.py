"""A survey whose file changes: what differs, who is who, and carrying the user's work across.

docs/surveys.md describes it. `run.survey_fit` does the fitting.
"""
