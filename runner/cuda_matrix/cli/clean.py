"""show what this tool keeps on the disk, and free it"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cuda_matrix.cli import options as shared
from cuda_matrix.model.errors import CellError
from cuda_matrix.support.errors import ExitCode, UsageError
from cuda_matrix.support.text import did_you_mean

if TYPE_CHECKING:
    from cuda_matrix.model.leftover import Leftover
    from cuda_matrix.support.cache import Cache


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kinds",
        metavar="KIND",
        nargs="*",
        help="images, packages, kernels or observations (default: all)",
    )
    parser.add_argument("-n", "--dry-run", action="store_true", help="only show it")
    shared.host(parser)
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.support import leases
    from cuda_matrix.support.cache import Cache
    from cuda_matrix.tasks import clean

    for kind in options.kinds:
        if kind not in clean.KINDS:
            raise UsageError(f"there is no kind '{kind}'. {did_you_mean(kind, clean.KINDS)}")
    cache = Cache.default()
    try:
        with cache.lock(leases.GATE):
            if leases.live(cache):
                raise UsageError(f"another command is using {cache.root}. Wait for it to end.")
            found = _find(cache, options.kinds or clean.KINDS, options.host)
            if not options.json:
                _show(found)
            stayed = [] if options.dry_run else [why for one in found for why in one.remove()]
    except OSError as error:
        raise UsageError(f"cannot use the cache {cache.root}: {error.strerror}.") from error
    except CellError as error:
        print(f"matrix: {error.reason}", file=sys.stderr)
        return ExitCode.INCOMPLETE
    _conclude(found, stayed, options)
    return ExitCode.INCOMPLETE if stayed else ExitCode.OK


def _find(cache: "Cache", kinds: Sequence[str], host: str | None) -> "list[Leftover]":
    from cuda_matrix.engines.docker import leftovers as in_docker
    from cuda_matrix.engines.docker.daemon import Daemon
    from cuda_matrix.tasks import clean

    daemon = Daemon(cache, host)
    found: list[Leftover] = []
    if {"images", "kernels"} & set(kinds):
        try:
            daemon.describe()
        except CellError:
            if host:
                raise
            print("No Docker daemon answers, so images are left out.", file=sys.stderr)
        else:
            found += in_docker.find(daemon)
    return [one for one in (*found, *clean.in_cache(cache)) if one.kind in kinds]


def _show(found: "list[Leftover]") -> None:
    from cuda_matrix.support.text import size

    for one in found:
        print(
            f"{one.kind:14}{'' if one.bytes is None else size(one.bytes):>9}  {one.what}",
            flush=True,
        )


def _conclude(found: "list[Leftover]", stayed: list[str], options: Namespace) -> None:
    from cuda_matrix.support.text import size

    total = sum(one.bytes or 0 for one in found)
    if options.json:
        items = [{"kind": one.kind, "what": one.what, "bytes": one.bytes} for one in found]
        document = {"items": items, "bytes": total, "removed": not options.dry_run, "kept": stayed}
        print(json.dumps(document, indent=2))
    elif stayed:
        print("These could not be removed:", *stayed, sep="\n  ")
    elif found:
        print(f"{'This would free' if options.dry_run else 'Freed'} {size(total)}.")
    else:
        print("There is nothing to remove.")
