"""A file for each GPU package of the runner's catalogue, with its smallest real operation.

It is named for the package, imports it at the top, and has `probe(bench)`.
"""
