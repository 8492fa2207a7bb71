"""The guided flow from an uploaded file to a fit. `page.py` puts its steps together."""
