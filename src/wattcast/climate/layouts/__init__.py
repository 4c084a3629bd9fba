"""How the climate results are laid out, in a terminal and on a page."""
