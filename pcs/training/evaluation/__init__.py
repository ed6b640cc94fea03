"""Every accuracy figure, measured on people that no model or limit was fitted to."""
