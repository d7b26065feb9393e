# The device layer, the run records and the CUDA runtime.
