"""`scalepy profile`."""
