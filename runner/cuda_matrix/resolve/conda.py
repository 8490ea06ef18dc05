"""The only module that uses py-rattler."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import rattler
from rattler import exceptions
from rattler.install.installer import InstallerReporter

from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError, tool_error
from cuda_matrix.model.lock import CondaPackage, host_platform
from cuda_matrix.resolve import mirrors
from cuda_matrix.resolve.query import NoSolution
from cuda_matrix.support import cancellation, workers
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.secrets import hide_credentials
from cuda_matrix.support.workers import Once

T = TypeVar("T")

NETWORK_ERRORS = (exceptions.GatewayError, exceptions.FetchRepoDataError, exceptions.IoError)
NETWORK_ADVICE = "Check the network, the proxy and `channels:`, then run again."
# The same floor as for wheels, and no `__cuda`: a lock must not depend on this machine.
SYSTEM = {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}


class Conda:
    def __init__(self, cache: Cache, channels: Sequence[str]) -> None:
        self._cache = cache
        self._channels = {
            name: rattler.Channel(mirrors.channel_url(channel))
            for name, channel in zip(mirrors.channel_names(channels), channels, strict=True)
        }
        self._platforms: list[Any] = [host_platform(), "noarch"]
        self._solved: Once[list[CondaPackage]] = Once()

    @cached_property
    def _client(self) -> rattler.Client:
        return rattler.Client.from_config(rattler.Config.load_from_default_locations("pixi"))

    @cached_property
    def _gateway(self) -> rattler.Gateway:
        return rattler.Gateway(cache_dir=self._cache.folder("conda", "index"), client=self._client)

    def versions(self, name: str) -> list[str]:
        """Every final release of a package in the channels."""
        channels = list(self._channels.values())
        try:
            found = _wait(self._gateway.query(channels, self._platforms, [name], False))
        except NETWORK_ERRORS as error:
            raise _unreadable(error) from error
        versions = {str(record.version) for records in found for record in records}
        return [version for version in versions if version.replace(".", "").isdigit()]

    def solve(self, layers: dict[str, str]) -> list[CondaPackage]:
        """`;` parts a layer's specs. A package belongs to the first layer that needs it."""
        return self._solved.get(tuple(layers.items()), lambda: self._solve_layers(layers))

    def _solve_layers(self, layers: dict[str, str]) -> list[CondaPackage]:
        packages: dict[str, CondaPackage] = {}
        specs: list[str] = []
        records: list[rattler.RepoDataRecord] = []
        for layer, spec in layers.items():
            specs += spec.split(";")
            records = self._solve(specs, pinned=records)
            for record in records:
                packages.setdefault(record.name.normalized, self._package(record, layer))
        return sorted(packages.values(), key=lambda package: package.name)

    def install(
        self,
        packages: Sequence[CondaPackage],
        prefix: Path,
        final_prefix: str,
        received: Callable[[int], None],
    ) -> None:
        """Hard-links exactly these packages into `prefix`, to be run at `final_prefix`."""
        work = rattler.install(
            [self._record(package) for package in packages],
            target_prefix=prefix,
            alternative_target_prefix=final_prefix,
            cache_dir=self._cache.folder("conda", "packages"),
            client=self._client,
            execute_link_scripts=False,
            reporter=_Reporter(received),  # type: ignore[abstract]  # the other hooks are optional
        )
        try:
            _wait(work)
        except (exceptions.InstallerError, *NETWORK_ERRORS) as error:
            doing = "Installing conda packages failed"
            raise tool_error(Cause.NETWORK, doing, error, NETWORK_ADVICE) from error

    def _solve(
        self, specs: list[str], pinned: list[rattler.RepoDataRecord]
    ) -> list[rattler.RepoDataRecord]:
        system = [
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in SYSTEM.items()
        ]
        work = rattler.solve(
            list(self._channels.values()),
            specs,
            gateway=self._gateway,
            platforms=self._platforms,
            pinned_packages=pinned,
            virtual_packages=system,
            # Or one channel's toolkits would hide the older ones in the next.
            channel_priority=rattler.ChannelPriority.Disabled,
        )
        try:
            return _wait(work)
        except exceptions.SolverError as error:
            raise NoSolution(" ".join(str(error).split("\n")[0].split())) from error
        except NETWORK_ERRORS as error:
            raise _unreadable(error) from error

    def _package(self, record: rattler.RepoDataRecord, layer: str) -> CondaPackage:
        source = hide_credentials(record.channel or "").rstrip("/")
        channel = next(
            name
            for name, channel in self._channels.items()
            if hide_credentials(channel.base_url).rstrip("/") == source
        )
        return CondaPackage(
            name=record.name.normalized,
            version=str(record.version),
            layer=layer,
            channel=channel,
            file=f"{record.subdir}/{record.file_name}",
            sha256=record.sha256.hex() if record.sha256 else None,
            size=record.size,
        )

    def _record(self, package: CondaPackage) -> rattler.RepoDataRecord:
        """Rebuilt from the lock, so that installing needs no index."""
        subdir, _, file_name = package.file.partition("/")
        record = rattler.PackageRecord(
            package.name,
            package.version,
            rattler.BuildString(package.build),
            build_number=0,
            subdir=subdir,
            sha256=bytes.fromhex(package.sha256) if package.sha256 else None,
            size=package.size,
        )
        root = self._channels[package.channel].base_url.rstrip("/")
        return rattler.RepoDataRecord(record, file_name, f"{root}/{package.file}", root)


def _wait(work: Awaitable[T]) -> T:
    async def heeding() -> T:
        task = asyncio.ensure_future(work)
        while not (await asyncio.wait([task], timeout=cancellation.POLL_SECONDS))[0]:
            cancellation.check()
        return task.result()

    # In a thread of its own, since the caller's may run a loop already, as a notebook's does.
    return workers.each(asyncio.run, [heeding()])[0]


def _unreadable(error: Exception) -> InfrastructureError:
    return tool_error(Cause.NETWORK, "A conda channel could not be read", error, NETWORK_ADVICE)


class _Reporter(InstallerReporter):
    def __init__(self, received: Callable[[int], None]) -> None:
        self._received = received
        self._counts: list[int] = []

    def on_download_start(self, cache_entry: int) -> int:
        self._counts.append(0)
        return len(self._counts) - 1

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        # This is called from Rust, which cannot be unwound. The wait for it stops instead.
        with contextlib.suppress(cancellation.Cancelled):
            self._received(progress - self._counts[download_idx])
        self._counts[download_idx] = progress
