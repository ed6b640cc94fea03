"""A spatial transformer that learns to align faces. The only part of the labs that needs torch."""
