"""The `chalknet` command."""

from chalknet.blas import prefer_wide_kernels

prefer_wide_kernels()
