"""Fetches packages for Windows from conda-forge and PyPI, on a computer that runs Linux."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
PYTHON_VERSION = (ROOT / ".python-version").read_text().strip()
PACKAGES = "python/Lib/site-packages"  # in the zip


def run(*command: object, **environment: str) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, cwd=ROOT, env=os.environ | environment, text=True)


def from_conda(prefix: Path, platform: str, *what: str) -> list[dict[str, Any]]:
    """Installs into `prefix`, and returns conda's record of each package."""
    run(
        *("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--platform", platform),
        *("--override-channels", "--channel", "conda-forge", *what),
        CONDA_OVERRIDE_WIN="10",
    )
    return [json.loads(record.read_text()) for record in sorted(prefix.glob("conda-meta/*.json"))]


def from_pypi(target: Path, *what: object) -> None:
    run(
        *("uv", "pip", "install", "--quiet", "--no-config", "--no-deps", "--only-binary", ":all:"),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION),
        *("--target", target, *what),
    )
