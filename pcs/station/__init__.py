"""The booth without its page: the session, the burst, and everything behind Confirm."""
