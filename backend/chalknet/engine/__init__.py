"""The mathematics of a network, in NumPy alone.

Start with `passes.py`. Rows are samples, so a layer computes `z = x @ W + b` and `a = f(z)`.
In shapes, P counts the rows of a batch, N a layer's inputs and M its units.
"""
