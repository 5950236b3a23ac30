"""The secret deck, the signed log and the network."""
