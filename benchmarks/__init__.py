"""Timings of every feature. Run `python -m benchmarks [NAME...]`."""
