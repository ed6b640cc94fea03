"""Finding faces by a picture and by attributes."""
