"""Builds the portable zip for Windows x64: Python, the locked packages and Bedside.

Usage: bundle.py CACHE OUT. Python and the packages change seldom, so their part of the zip is
kept in CACHE, and only Bedside itself is added each time.
"""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata, resources
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from bedside_app import __version__

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PYTHON_VERSION = "3.11"
PACKAGES = "python/Lib/site-packages"
LICENCES = "python/licences"  # for texts that are not among the packages' own files
MAX_ZIP_MB = 300
# Windows allows 260 characters, and the folder that a user unpacks into needs its share.
MAX_PATH_LENGTH = 140

# These come with conda-forge's Python. Windows 10 has its own ucrt, and Bedside uses none of them.
UNUSED_CONDA_PACKAGES = {
    *("ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "ucrt", "vc", "wheel")
}
# The wheel of pyserial lacks the text of its licence, so conda-forge supplies that text alone.
LICENCE_FROM_CONDA = ("pyserial",)
UNUSED_IN_PYTHON = (
    *("Tools", "Scripts", "include", "libs", "**/*.pdb", "DLLs/_test*", "DLLs/_tkinter.pyd"),
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "test", "tkinter", "turtledemo", "venv")),
)
UNUSED_QT = ("Bluetooth", "Designer", "Labs", "Multimedia", "Qml", "Quick", "ShaderTools")
UNUSED_IN_PACKAGES = (
    *("bin", "**/tests", "**/*.pyi", "**/*.lib", "**/*.chm", "pythonwin", "psychopy/demos"),
    *("PyQt6/bindings", "PyQt6/Qt6/qml", "PyQt6/Qt6/qsci", "PyQt6/Qt6/bin/opengl32sw.dll"),
    *("PyQt6/Qt6/bin/av*.dll", "PyQt6/Qt6/bin/sw*.dll", "PyQt6/Qt6/plugins/multimedia"),
    *(f"PyQt6/**/Qt*{name}*" for name in UNUSED_QT),
)


def run(*command: object, **environment: str) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, cwd=ROOT, env=os.environ | environment, text=True)


def remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def add_python(bundle: Path, scratch: Path) -> list[str]:
    """Returns a line for the list of licences for each part of Python."""
    conda = scratch / "conda"
    run(
        *("micromamba", "create", "--quiet", "--yes", "--prefix", conda, "--platform", "win-64"),
        *("--override-channels", "--channel", "conda-forge", f"python={PYTHON_VERSION}"),
        *LICENCE_FROM_CONDA,
        CONDA_OVERRIDE_WIN="10",
    )
    lines = []
    for record in sorted(conda.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if package["name"] in UNUSED_CONDA_PACKAGES:
            continue
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if texts.is_dir():
            shutil.copytree(texts, bundle / LICENCES / package["name"])
        if package["name"] in LICENCE_FROM_CONDA:
            continue
        for name in map(Path, package["files"]):
            # Beside python.exe, libraries are found with no activated environment.
            place = Path(name.name) if name.match("Library/bin/*.dll") else name
            if place.parts[0] != "Library" and "__pycache__" not in place.parts:
                (bundle / "python" / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(conda / name, bundle / "python" / place)
        lines.append(licence_line(bundle, package["name"], package["version"], package["license"]))
    remove(bundle / "python", UNUSED_IN_PYTHON)
    return lines


def install(bundle: Path, *what: object) -> None:
    run(
        *("uv", "pip", "install", "--quiet", "--no-config", "--no-deps", "--only-binary", ":all:"),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION),
        *("--target", bundle / PACKAGES, *what),
    )
    # direct_url.json would name a folder of the computer that built the zip.
    remove(bundle / PACKAGES, (*UNUSED_IN_PACKAGES, ".lock", "*.dist-info/direct_url.json"))


def package_licences(bundle: Path) -> list[str]:
    lines = []
    for package in metadata.distributions(path=[str(bundle / PACKAGES)]):
        about = package.metadata
        classified = [c for c in about.get_all("Classifier", []) if c.startswith("License ::")]
        name = (
            about.get("License-Expression")
            or ", ".join(each.rpartition(":: ")[2] for each in classified)
            or about.get("License", "").partition("\n")[0]
        )
        texts = [
            f"{PACKAGES}/{file}"
            for file in package.files
            if file.name.upper().startswith(("LICEN", "COPYING")) and file.locate().exists()
        ]
        lines.append(licence_line(bundle, package.name, package.version, name, *texts))
    return lines


def licence_line(bundle: Path, package: str, version: str, licence: str, *texts: str) -> str:
    if (bundle / LICENCES / package).exists():
        texts = (*texts, f"{LICENCES}/{package}")
    return "\n    ".join([f"{package} {version}: {licence or 'see its text'}", *texts])


def add_launcher(path: Path, python: str, code: str) -> None:
    """distlib's launcher, which pip uses too, runs the zip at its end with the Python named.

    -I shuts out any other Python on the laptop, with its packages and environment variables.
    """
    stub = "w64.exe" if python.endswith("pythonw.exe") else "t64.exe"
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", code)
    start = resources.files("distlib").joinpath(stub).read_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(start + f"#!<launcher_dir>\\{python} -I\n".encode() + script.getvalue())


def add_to_zip(bundle: Path, zip_path: Path) -> None:
    # Compiled now, the first start is quick, and so is every start from a read-only folder.
    # Unpacking changes the files' times, so the compiled files must not depend on them.
    run(
        *("uv", "run", "--quiet", "--no-project", "--python", PYTHON_VERSION, "python", "-W"),
        *("ignore", "-m", "compileall", "-qq", "-j", "0", "-s", bundle, "-x", "future|win32"),
        *("--invalidation-mode", "unchecked-hash", bundle),
    )
    with zipfile.ZipFile(zip_path, "a", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(filter(Path.is_file, bundle.rglob("*"))):
            name = path.relative_to(bundle.parent).as_posix()
            if len(name) > MAX_PATH_LENGTH:
                sys.exit(f"This path is too long to unpack safely on Windows: {name}")
            archive.write(path, name)


def runtime(cache: Path) -> Path:
    """A folder with the zip of Python and the locked packages, and the list of their licences."""
    locked = run("uv", "export", "--quiet", "--frozen", "--no-dev", "--no-emit-project")
    recipe = hashlib.sha256(locked.encode() + Path(__file__).read_bytes()).hexdigest()
    kept = cache / f"runtime-{recipe[:16]}"
    with FileLock(cache / "runtime.lock"), TemporaryDirectory(dir=cache) as folder:
        if not kept.exists():
            print("Packing Python and the locked packages for Windows", file=sys.stderr)
            scratch = Path(folder)
            bundle, made = scratch / "Bedside", scratch / "made"
            made.mkdir()
            (scratch / "locked.txt").write_text(locked)
            licences = add_python(bundle, scratch)
            install(bundle, "--requirement", scratch / "locked.txt")
            licences += package_licences(bundle)
            (made / "licences.txt").write_text("\n\n".join(sorted(licences, key=str.lower)))
            add_to_zip(bundle, made / "runtime.zip")
            made.rename(kept)
    return kept


def add_bedside(bundle: Path, scratch: Path, licences: str) -> None:
    run("uv", "build", "--quiet", "--wheel", "--no-build-isolation", "--out-dir", scratch)
    install(bundle, *scratch.glob("*.whl"))
    desk, command = (HERE / "launcher.py").read_text(), "import bedside_app.__main__"
    add_launcher(bundle / "Bedside.exe", r"python\pythonw.exe", desk)
    # The same two commands, in the same place, as in any other installation.
    add_launcher(bundle / "python/Scripts/bedside-desk.exe", r"..\pythonw.exe", desk)
    add_launcher(bundle / "python/Scripts/bedside.exe", r"..\python.exe", command)
    shutil.copytree(ROOT / "docs", bundle / "docs")
    distlib = metadata.distribution("distlib")
    (bundle / LICENCES / "distlib").mkdir(parents=True)
    [text] = (file for file in distlib.files if file.name == "LICENSE.txt")
    shutil.copy(text.locate(), bundle / LICENCES / "distlib")
    launchers = licence_line(bundle, "distlib", distlib.version, "PSF-2.0 (its launchers only)")
    texts = {
        "README.txt": (HERE / "README.txt").read_text(),
        "Licences.txt": "\n\n".join([*package_licences(bundle), licences, launchers]) + "\n",
    }
    for name, text in texts.items():
        (bundle / name).write_text(text, encoding="utf-8", newline="\r\n")


def build(cache: Path, out: Path) -> Path:
    for folder in (cache, out):
        folder.mkdir(parents=True, exist_ok=True)
    kept = runtime(cache)
    with TemporaryDirectory(dir=cache) as folder:
        scratch = Path(folder)
        add_bedside(scratch / "Bedside", scratch, (kept / "licences.txt").read_text())
        draft = shutil.copyfile(kept / "runtime.zip", scratch / "draft.zip")
        add_to_zip(scratch / "Bedside", draft)
        if (size_mb := draft.stat().st_size / 1e6) > MAX_ZIP_MB:
            sys.exit(f"The zip is {size_mb:.0f} MB, and must stay under {MAX_ZIP_MB} MB.")
        return shutil.move(draft, out / f"Bedside-{__version__}-windows-x64.zip")


if __name__ == "__main__":
    print(build(*map(Path, sys.argv[1:])))
