"""The RQ worker, and the guarded fetch that it gets images with."""
