"""Feeds damaged files to every reader and to the model-file loader. Each must give a result or an InputError."""
