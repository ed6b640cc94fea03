"""Checking many frames, and asking why they failed."""
