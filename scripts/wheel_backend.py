"""Makes cuready's wheel, which holds the program and no Python.

pip and uv call this as a build backend. `scripts/package` runs it on an unpacked package:

    wheel_backend.py PREFIX PLATFORM OUTPUT_FOLDER
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parent.parent


def version() -> str:
    text = (ROOT / "CMakeLists.txt").read_text(encoding="utf-8")
    return str(re.findall(r"project\(cuready VERSION (\S+)", text)[0])


def metadata(licences: list[str]) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    fields = [
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {version()}",
        f"Summary: {project['description']}",
        f"Keywords: {','.join(project['keywords'])}",
        f"License-Expression: {project['license']}",
        *(f"License-File: {name}" for name in licences),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join(fields) + "\n\n" + (ROOT / str(project["readme"])).read_text(encoding="utf-8")


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def write_wheel(prefix: Path, platform: str, folder: Path) -> str:
    """Packs the installation at `prefix`. Dots part the tags of `platform`."""
    stem = f"cuready-{version()}"
    program = "cuready.exe" if platform.startswith("win") else "cuready"
    docs = prefix / "share/doc/cuready"
    notices = [docs / "LICENSE", docs / "THIRD_PARTY_NOTICES.md", *docs.glob("third-party/*")]
    licences = {path.relative_to(docs).as_posix(): path.read_bytes() for path in notices}
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform.split("."))
    files = {
        f"{stem}.data/scripts/{program}": (prefix / "bin" / program).read_bytes(),
        **{f"{stem}.dist-info/licenses/{name}": licences[name] for name in sorted(licences)},
        f"{stem}.dist-info/METADATA": metadata(sorted(licences)).encode(),
        f"{stem}.dist-info/WHEEL": (
            f"Wheel-Version: 1.0\nGenerator: cuready\nRoot-Is-Purelib: false\n{tags}".encode()
        ),
    }
    record = f"{stem}.dist-info/RECORD"
    lines = "".join(record_line(name, data) for name, data in files.items())
    files[record] = f"{lines}{record},,\n".encode()

    wheel = f"{stem}-py3-none-{platform}.whl"
    with zipfile.ZipFile(folder / wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return [tool for tool in ("cmake", "ninja") if shutil.which(tool) is None]


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    """Builds the program for this machine. CMAKE_ARGS holds further options for CMake."""

    def cmake(*words: str) -> None:
        # The base folder lets checkouts in different places share one compiler cache.
        environment = {**os.environ, "CCACHE_BASEDIR": str(ROOT)}
        if subprocess.call(["cmake", *words], cwd=ROOT, env=environment) != 0:
            sys.exit("cuready could not be built. docs/install.md lists what it needs.")

    cmake("--preset", "release", *shlex.split(os.environ.get("CMAKE_ARGS", "")))
    cmake("--build", "--preset", "release", "--parallel", str(os.cpu_count() or 1))
    with tempfile.TemporaryDirectory() as prefix:
        cmake("--install", "build", "--strip", "--prefix", prefix)
        platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
        return write_wheel(Path(prefix), platform, Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Archives the last commit."""
    stem = f"cuready-{version()}"
    archive = Path(sdist_directory).resolve() / f"{stem}.tar.gz"
    description = f"--add-virtual-file={stem}/PKG-INFO:{metadata(['LICENSE'])}"
    subprocess.check_call(
        ["git", "archive", f"--prefix={stem}/", description, "-o", str(archive), "HEAD"], cwd=ROOT
    )
    return archive.name


if __name__ == "__main__":
    print(write_wheel(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])))
