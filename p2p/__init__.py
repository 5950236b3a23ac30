"""The secret deck, the signed log and the network. Only `p2p.api` is for other programs; see docs/api.md."""

__all__ = ["api"]
