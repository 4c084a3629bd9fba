"""The members of `fast` and `auto`, for each kind of series."""
