"""Many clips at once: runs, studies and fits, on this machine or a Dask cluster."""
