"""Makes a Python script run on whichever `python` comes first, which is the cell's."""

import re
from pathlib import Path

# A plain `#!`, or the shell wrapper that installers write when the path is long or has spaces.
SHEBANG = re.compile(rb"#![^\n]*python[\d.]*\n|#!/bin/sh\n'''exec' [^\n]*python[^\n]*\n' '''\n")


def relocate(script: Path, target: Path) -> bool:
    """Writes the relocated script to `target`. False if it is no Python script."""
    if not script.is_file():
        return False
    with script.open("rb") as file:
        match = SHEBANG.match(file.read(4096))
        if not match:
            return False
        file.seek(match.end())
        body = file.read()
    # A new file, because the old one may be a link into a cache.
    target.unlink(missing_ok=True)
    target.write_bytes(b"#!/usr/bin/env python\n" + body)
    target.chmod(0o755)
    return True
