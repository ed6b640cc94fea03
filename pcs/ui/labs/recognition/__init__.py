"""The recognition lab's page, one module a tab."""
