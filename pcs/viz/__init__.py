"""Results as pictures and figures. No widgets."""
