"""Real-time face recognition by fusing simple units (Mráček 2015)."""
