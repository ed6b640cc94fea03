"""The explorer: every stage of the pipeline, live."""
