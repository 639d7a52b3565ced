"""The code under measurement, and another version to take turns with. Machines are too noisy for times alone."""

from __future__ import annotations

import argparse
import compileall
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import tracewhy

COMMAND = (sys.executable, "-m", "tracewhy")


@dataclass(frozen=True)
class Version:
    name: str
    source: Path  # the folder that holds the package

    def environment(self, cache: Path) -> dict[str, str]:
        return os.environ | {"PYTHONPATH": str(self.source), "TRACEWHY_CACHE_DIR": str(cache / self.name)}


def add_peer_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--peer", type=Path, metavar="CHECKOUT", help="another version of tracewhy, to run beside this")


def versions(peer: Path | None) -> list[Version]:
    """With their bytecode compiled, as it is once they are installed."""
    found = [Version("this", Path(tracewhy.__path__[0]).parent)]
    found += [Version("peer", peer.resolve() / "server")] if peer else []
    for version in found:
        compileall.compile_dir(version.source, quiet=1)
    return found
