"""What the jobs return, and how each lays itself out."""
