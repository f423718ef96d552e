"""What a user starts: the command line, batch runs and sweeps."""
