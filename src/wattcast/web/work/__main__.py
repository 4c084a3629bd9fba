"""With arguments, an errand that prints its result. Without, a worker that takes one run."""

import os
import sys

if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)  # before the slow imports: pages come first

    from wattcast.web.work import errands, worker

    status = errands.run(*sys.argv[1:]) if sys.argv[1:] else worker.run()
    os._exit(status)  # without the slow teardown of the numerical libraries
