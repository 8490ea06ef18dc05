"""Compiles tests/double: `driver/` holds its libcuda and `cuda/` its other libraries."""

import platform
import subprocess
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1] / "double"
NATIVE = ["-march=native"] * (platform.machine() == "x86_64")


class Doubles:
    def __init__(self, compiler, root):
        self.compiler, self.root = compiler, root

    def __call__(
        self,
        fault="none",
        gpus=1,
        capability=90,
        cuda=12040,
        cudnn=90100,
        driver=580,
        nvml=False,
        more=False,
    ):
        """With `more`, it also has cuBLASLt, cuFFT and NCCL."""
        folder = self.root / f"{fault}-{gpus}-{capability}-{cuda}-{cudnn}-{driver}{'-nvml' * nvml}"
        folder = folder.with_name(folder.name + "-more" * more)
        if folder.exists():
            return folder
        settings = [f'-DFAULT="{fault}"', f"-DGPUS={gpus}", f"-DCAPABILITY={capability}"]
        settings += [f"-DCUDA={cuda}", f"-DCUDNN={cudnn}", f"-DDRIVER={driver}"]
        major, minor = cuda // 1000, cuda % 1000 // 10
        for name, place, soname, rest in [
            ("cuda", "driver", 1, None),
            *[("nvidia-ml", "driver", 1, None)] * nvml,
            ("cudart", "cuda", major, f"{minor}.5"),
            ("cublas", "cuda", major, f"{minor}.5"),
            *[(name, "cuda", major, f"{minor}.5") for name in ("cublasLt", "cufft", "nccl")] * more,
            ("cudnn", "cuda", cudnn // 10000, f"{cudnn % 10000 // 100}.0"),
        ]:
            link = folder / place / f"lib{name}.so.{soname}"
            real = f"{link.name}.{rest}" if rest else f"lib{name}.so.{driver}.1.2"
            link.parent.mkdir(parents=True, exist_ok=True)
            command = [
                self.compiler,
                "-O3",
                *NATIVE,
                "-shared",
                "-fPIC",
                *settings,
                SOURCES / f"{name}.c",
                "-lm",
            ]
            subprocess.run(
                [*command, f"-Wl,-soname,{link.name}", "-o", link.parent / real], check=True
            )
            link.symlink_to(real)
        return folder
