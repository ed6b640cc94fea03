"""What the lesson notebooks use: their data, the source they show, and the checks of their exercises."""
