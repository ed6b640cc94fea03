"""The web server behind `pcs serve` and `pcs inspect`: Voila, guarded and self-contained."""
