"""For a process that is geosift's own. As a library, geosift changes none of this."""

import gc
import os

from geosift_indexing import imports


def take_over() -> None:
    # Our matrices are tiny, and idle BLAS threads would spin on the cores that Lucene needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Batches make millions of objects and hardly a cycle, so look for cycles less often.
    gc.set_threshold(100_000)
    imports.frugal.set()
