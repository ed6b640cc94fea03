"""The labs' results as pictures and figures."""
