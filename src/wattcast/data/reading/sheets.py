"""A script: a workbook comes in on standard input, and its sheets go out one by one.

A stray cell or a damaged record can make the library allocate without bound, or abort. Here that ends only this
process. It imports nothing of wattcast, so as to start quickly.
"""

import io
import pickle
import sys
from contextlib import suppress

MOST_BYTES = 4 * 2**30

if __name__ == "__main__":
    from python_calamine import CalamineWorkbook

    with suppress(ImportError, ValueError):  # Windows has no such limits, and a lower one may stand already
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))

    def send(answer: object) -> None:
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.flush()

    data, wanted = pickle.load(sys.stdin.buffer)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    send(book.sheet_names)
    for title in book.sheet_names if wanted is None else [wanted]:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        send([last + 1 for last in sheet.end or (-1, -1)])
        send(sheet.to_python(skip_empty_area=False))
