"""What the commands that sit at a table share."""
