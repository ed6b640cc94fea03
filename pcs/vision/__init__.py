"""Measuring a frame: faces, landmarks, pose, eyes, expression and light. Nothing here judges."""
