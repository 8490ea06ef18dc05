"""The configuration's `indexes:`, and PyTorch's own, as uv takes them."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

DEFAULT_INDEX = "default"
# Under `indexes:`, this name gives a mirror of PyTorch's own index.
PYTORCH_INDEX = "pytorch"
PYTORCH_PACKAGES = ("torch", "torchvision", "torchaudio")


class Indexes:
    def __init__(self, configured: Mapping[str, str]) -> None:
        self._pytorch_mirror = configured.get(PYTORCH_INDEX)
        self.named = {name: url for name, url in configured.items() if name != PYTORCH_INDEX}

    def options(self, torch_index: str | None) -> list[str]:
        return (
            [f"--torch-backend={torch_index}"] if torch_index and not self._pytorch_mirror else []
        )

    def variables(
        self, torch_index: str | None, packages: Sequence[str], inherited: str = ""
    ) -> dict[str, str]:
        """`packages` are from PyTorch's index. The user's own UV_INDEX is `inherited`."""
        variables = {}
        if self.named:
            named = [f"{name}={url}" for name, url in self.named.items()]
            variables["UV_INDEX"] = " ".join([*named, *inherited.split()])
        if torch_index and self._pytorch_mirror:
            # Only these pages, because the index also holds stale copies of other packages.
            root = f"{self._pytorch_mirror.rstrip('/')}/{torch_index}"
            if pages := [f"{root}/{name}/" for name in packages]:
                variables["UV_FIND_LINKS"] = ",".join(pages)
        return variables

    def name_of(self, package: str, version: str, url: str | None, torch_index: str | None) -> str:
        """The name, for the lock, of the index at `url` that a package came from."""
        if torch_index and (
            "+cu" in version or (package == "triton" and self.options(torch_index))
        ):
            return PYTORCH_INDEX
        names = (name for name, own in self.named.items() if url and _place(own) == _place(url))
        return next(names, DEFAULT_INDEX)


def _place(url: str) -> tuple[str, str]:
    """A URL less its credentials."""
    parts = urlsplit(url)
    return parts.netloc.rpartition("@")[2].lower(), parts.path.rstrip("/")
