"""A pool of machines, on Dask distributed. Only `--cluster` imports this."""
