"""A user's files or frames, read into checked histories.

`files`, `cells`, `workbooks` and `frames` turn bytes into tables; `dates`, `stamps` and `clock` find when each row
starts; `rows` merges them. None of those knows about load. `columns`, `weather`, `inputs` and `series` do the rest.
`stations`, `closes` and `yearly` read other kinds of file with the same parts.
"""

from wattcast.data.reading.options import ReadOptions, Source
from wattcast.data.reading.reader import read

__all__ = ["ReadOptions", "Source", "read"]
