"""What the caller chooses about the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class EngineOptions:
    """What the command line says of the engine. Each field is named as its option is."""

    engine: str = "auto"
    host: str | None = None
    link: bool = False
    drop_images: bool = False
    command: str = "run"
    gpus: Sequence[str] = ("all",)
    push: bool = False
    registry: str | None = None
    kubeconfig: Path | None = None
    kube_context: str | None = None
    namespace: str | None = None
