"""Judging measurements: the gates, the profiles that set their limits, and the report."""
