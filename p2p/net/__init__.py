"""Channel, mesh, discovery and the session that runs them. Only this layer knows trio."""
