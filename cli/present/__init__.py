"""What is said and shown, for every front end. Nothing here reads or writes a terminal."""
