"""The public functions: take paths or objects, read, call, return a result."""
