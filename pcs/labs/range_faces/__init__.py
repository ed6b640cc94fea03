"""Faces as surfaces: range images, curvature and Vectorfaces."""
