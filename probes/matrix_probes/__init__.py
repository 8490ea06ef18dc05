"""What runs inside a cell: Python 3.6+, the standard library and NumPy.

The probes observe and never judge. They do not import the runner, which sends them a plan as JSON
and reads JSON lines back.
"""
