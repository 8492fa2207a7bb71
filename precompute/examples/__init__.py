"""Surveys to try: a synthetic one that is generated here, and the paper's, which is downloaded."""
