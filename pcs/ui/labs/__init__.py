"""The labs' pages, and the pieces that they share."""
