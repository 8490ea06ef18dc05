"""Why there is no GPU, on made-up file systems."""

from pathlib import Path

import pytest

from cuda_matrix.analysis.wording import word
from cuda_matrix.model.host import Host
from cuda_matrix.tasks.check import absence

CARD = {"sys/bus/pci/devices/0/vendor": "0x10de\n", "sys/bus/pci/devices/0/class": "0x030200\n"}
LIBRARY = Path("/usr/lib/libcuda.so.1")


@pytest.mark.parametrize(
    ("files", "library", "cause", "words"),
    [
        ({}, None, None, None),
        (CARD | {"sys/bus/pci/devices/0/class": "0x040300\n"}, None, None, None),
        (CARD, None, "driver-broken", "kernel module is not loaded"),
        (CARD | {".dockerenv": ""}, None, "gpu-not-visible", "container was not given"),
        (CARD | {"proc/driver/nvidia/version": ""}, LIBRARY, "gpu-not-visible", "is loaded"),
        ({"dev/nvidia0": ""}, None, "driver-broken", "cannot find the driver's libcuda"),
        ({}, Path("/cuda/lib64/stubs/libcuda.so"), "driver-broken", "stub"),
    ],
)
def test_causes(tmp_path, monkeypatch, files, library, cause, words):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(absence, "ROOT", tmp_path)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    finding = absence.explain(Host(library=library))
    assert (finding and finding.cause) == cause
    assert finding is None or words in word(finding.reason)
