"""What the caller chooses about the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ENGINES = ("auto", "docker", "local", "kubernetes")


@dataclass(frozen=True)
class EngineOptions:
    """Each field is named as its option is."""

    engine: str = "auto"
    host: str | None = None
    link: bool = False
    drop_images: bool = False
    gpus: Sequence[str | int] = ("all",)
    push: bool = False
    registry: str | None = None
    kubeconfig: str | Path | None = None
    kube_context: str | None = None
    namespace: str | None = None
    # For `matrix shell`.
    interactive: bool = False
