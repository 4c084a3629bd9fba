"""What any result is shown with: `parts` and `charts` to lay it out, `page`, `export` and `saving` to write it."""
