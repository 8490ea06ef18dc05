"""A file for each feature, named for it, with its cases, its operands and its reference.

Every file here is found by itself. `ORDER` gives its place, and each of these functions that it has
takes the settings and yields its steps:

    native       through NVIDIA's libraries, with no framework
    libraries    the same, for what `--quick` leaves out
    framework    through the cell's framework, on the GPU, at full precision
    defaults     the same with nothing switched off, as users run it; `--quick` leaves it out
    cpu_control  through the framework on the CPU, after a failure or where there is no GPU
    two_gpus     natively, where there is a second GPU
"""
