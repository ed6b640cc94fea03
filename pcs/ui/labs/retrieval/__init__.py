"""The retrieval lab's page."""
