# The causes that a log can show: what each means and what to do, where a symptom does not say.

gpu-too-new:
  meaning: The GPU is newer than any that this build has code for.
  advice: Use a newer release, built with a CUDA that knows this GPU, and rebuild your extensions.
gpu-too-old:
  meaning: The GPU is older than any that this build has code for.
  advice: Use an older release that still supports this GPU, or build from source for it.
driver-too-old:
  meaning: The driver is older than this CUDA needs.
  advice: Upgrade the driver, or use a build for an older CUDA.
driver-broken:
  meaning: The NVIDIA driver does not work.
  advice: Reboot and check nvidia-smi. If it still fails, reinstall the driver.
gpu-not-visible:
  meaning: The program sees no GPU.
  advice: >-
    Check that nvidia-smi works in the same place, that CUDA_VISIBLE_DEVICES names a GPU that
    exists, that a container has `--gpus all`, and that the framework is its CUDA build.
library-missing:
  meaning: A library that the program needs is not where the loader looks.
  advice: >-
    Install the very version that the message names, and put its folder on LD_LIBRARY_PATH (on
    Windows, PATH). `matrix inspect PATH` lists what an environment lacks.
library-mismatch:
  meaning: Libraries of different releases were loaded together.
  advice: >-
    Keep one copy, of the version that the framework asks for, and take any other CUDA or cuDNN off
    LD_LIBRARY_PATH. `matrix check` shows which file each library came from.
out-of-memory:
  meaning: The GPU's memory ran out.
  advice: >-
    See what holds the GPU's memory with nvidia-smi. If it is only this program, use a smaller
    batch, model or precision.
python-abi:
  meaning: A dependency or the base system does not suit this build.
  advice: Install the versions that the package was built for, in a fresh environment.
user-code:
  meaning: The program itself is at fault, not the stack.
  advice: Fix the line that the traceback names. No change of version will help.
hardware:
  meaning: The GPU itself reported a fault.
  advice: Look for Xid lines in the kernel log; the GPU may need a reset or a repair.
known-bug:
  meaning: This release of a library has a bug of its own.
  advice: Try a neighbouring release.
no-build:
  meaning: The index has no such release for this Python and platform.
  advice: Use a Python that the release was built for, or a release that is built for this one.
network:
  meaning: A host could not be reached.
  advice: Check the network, the proxy and the certificates.
engine:
  meaning: The container engine did not answer.
  advice: Start Docker, and check that your user may use its socket.
disk:
  meaning: The disk is full.
  advice: Free some disk, or move the caches and TMPDIR.
none:
  meaning: Nothing in the log is a failure.
  advice: Nothing needs fixing.
unknown:
  meaning: The log does not show the cause.
  advice: ""
