"""Choosing the matrix kernels. This must happen before NumPy is first imported."""

import os
from pathlib import Path

AVX_512 = {"avx512f", "avx512cd", "avx512dq", "avx512bw", "avx512vl"}


def prefer_wide_kernels() -> None:
    """OpenBLAS goes by the processor's model, and gives one that it does not know slow kernels."""
    processor = Path("/proc/cpuinfo")
    if processor.exists() and set(processor.read_text().split()) >= AVX_512:
        os.environ.setdefault("OPENBLAS_CORETYPE", "SkylakeX")
