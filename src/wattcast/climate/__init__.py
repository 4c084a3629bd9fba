"""Climate projection and early warning."""
