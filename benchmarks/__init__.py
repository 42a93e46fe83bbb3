"""Timings of the real server and page. `scripts/benchmark` runs them."""
