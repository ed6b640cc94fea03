"""The range faces lab's page."""
