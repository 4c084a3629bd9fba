"""From the files or frames a user has to a checked history, and views of what was known when."""
