"""Measures a plain `pip install`, less an empty environment: `python tests/bench_install.py [CHECKOUT ...]`.

It measures this checkout, and then any others that are named, such as that of the last release.
"""

import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import ROOT

MIB = 1024**2
PACKAGES_SHOWN = 8


def measure_folder(folder):
    """Return the MiB in a folder's files, and the MiB that it takes on disk, as `du` counts them."""
    entries = [(path.is_file(), path.lstat()) for path in folder.rglob("*")]
    in_files = sum(status.st_size for is_file, status in entries if is_file)
    on_disk = sum(status.st_blocks * 512 for _, status in entries)
    return in_files / MIB, on_disk / MIB


def measure_install(checkout):
    with TemporaryDirectory() as temporary:
        environment = Path(temporary)
        venv.create(environment, with_pip=True, symlinks=True)
        (site,) = environment.glob("lib/*/site-packages")
        already_there = set(site.iterdir())
        empty_files, empty_disk = measure_folder(environment)

        pip = [environment / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", checkout], check=True)
        in_files, on_disk = measure_folder(environment)
        packages = {path.name: measure_folder(path)[1] for path in set(site.iterdir()) - already_there}

    largest = sorted(packages, key=packages.get, reverse=True)[:PACKAGES_SHOWN]
    print(f"{checkout}: {on_disk - empty_disk:.1f} MiB on disk, {in_files - empty_files:.1f} MiB in files")
    print("  largest on disk: " + ", ".join(f"{name} {packages[name]:.1f}" for name in largest))


if __name__ == "__main__":
    for checkout in (ROOT, *sys.argv[1:]):
        measure_install(Path(checkout).resolve())
