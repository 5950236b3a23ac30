"""The secret deck: ElGamal cards, their proofs, and the dealer made of them. No I/O."""
