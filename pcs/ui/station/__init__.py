"""The photo booth's page."""
