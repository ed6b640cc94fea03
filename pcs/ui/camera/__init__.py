"""The camera widget that every dashboard shares."""
