"""What is kept on disk: identity, settings, seats and logs."""
