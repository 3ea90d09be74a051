"""Execution of blocks of work on threads or on a Dask cluster."""
