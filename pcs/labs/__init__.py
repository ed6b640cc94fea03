"""Experiments from the research around the system. The pipeline never imports them."""
