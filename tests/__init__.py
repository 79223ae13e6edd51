import os

# As the command does, before numpy loads: idle BLAS threads would spin on the tests' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # and so would LightGBM's
