"""Each job's result in words, tables and charts: a `summary` for the terminal and a `page` for the report."""
