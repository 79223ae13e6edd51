import os

# As the command does, before numpy loads: idle BLAS threads would spin on the tests' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
