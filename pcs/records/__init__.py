"""The record format that runs and station logs share, and the station's log."""
