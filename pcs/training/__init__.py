"""Rebuilding and evaluating the models from a data folder."""
