"""Builds the portable zip for Windows x64: Python, the locked packages and Bedside.

Usage: bundle.py CACHE OUT. Python and the packages change seldom, so their part of the zip is
kept in CACHE, and only Bedside itself is added each time.
"""

import hashlib
import io
import shutil
import sys
import zipfile
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

import licences
from fetching import PACKAGES, PYTHON_VERSION, ROOT, from_conda, from_pypi, run
from filelock import FileLock

from bedside_app import __version__

HERE = Path(__file__).parent
MAX_ZIP_MB = 300
# Windows allows 260 characters, and the folder that a user unpacks into needs its share.
MAX_PATH_LENGTH = 140

# These come with conda-forge's Python. Windows 10 has its own ucrt, and Bedside uses none of them.
UNUSED_CONDA_PACKAGES = {"ca-certificates", "pip", "python_abi", "tk", "tzdata", "ucrt", "vc"}
# The licence of these packages forbids passing them on. The zip takes the same runtime from Qt's
# wheel, which distributes it as part of Qt: see Microsoft.txt.
MICROSOFT_CONDA_PACKAGES = {"vc14_runtime", "vcomp14"}
RUNTIME_FROM_QT = ("vcruntime140", "vcruntime140_1", "msvcp140", "msvcp140_1", "msvcp140_2")

UNUSED_IN_PYTHON = (
    *("Tools", "Scripts", "etc", "include", "libs", "**/*.pdb"),
    *("DLLs/*_test*", "DLLs/instrumented", "DLLs/_tkinter.pyd"),
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "test", "tkinter", "turtledemo", "venv")),
)
UNUSED_IN_PACKAGES = (
    *("bin", ".lock", "**/tests", "**/*.pyi", "**/*.lib", "**/*.chm"),
    *("psychopy/demos", "psychopy/psychojs.zip", "psychopy/assets/fonts", "reportlab/fonts"),
    *("matplotlib/mpl-data/fonts/afm", "matplotlib/mpl-data/fonts/pdfcorefonts"),
    # Of pywin32, PsychoPy needs only the plain calls to Windows.
    *("adodbapi", "isapi", "pythonwin", "win32com*", "**/pythoncom*", "pypiwin32-*"),
    *("win32/*.exe", "win32/*.dll", "win32/Demos", "win32/test"),
    "*.dist-info/direct_url.json",  # It names a folder of the computer that built the zip.
)
QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "SvgWidgets")
USED_IN_PYQT = (
    *("__init__.py", "sip.*", "Qt6/plugins/platforms/*", "Qt6/plugins/styles/*"),
    "Qt6/plugins/*/qsvg*",
    *(f"Qt{name}.pyd" for name in QT_MODULES),
    *(f"Qt6/bin/Qt6{name}.dll" for name in QT_MODULES),
)


def remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def add_python(bundle: Path, scratch: Path) -> list[str]:
    """Adds conda-forge's Python, and returns the entry of Licences.txt for each of its parts."""
    conda, entries = scratch / "conda", []
    for package in from_conda(conda, "win-64", f"python={PYTHON_VERSION}"):
        if package["name"] in UNUSED_CONDA_PACKAGES | MICROSOFT_CONDA_PACKAGES:
            continue
        top_paths = set()
        for name in map(Path, package["files"]):
            # Beside python.exe, libraries are found with no activated environment.
            place = Path(name.name) if name.match("Library/bin/*.dll") else name
            if place.parts[0] != "Library" and "__pycache__" not in place.parts:
                (bundle / "python" / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(conda / name, bundle / "python" / place)
                top_paths.add(f"python/{place.parts[0]}")
        remove(bundle / "python", (*UNUSED_IN_PYTHON, "Lib/site-packages"))
        kept = sorted(top for top in top_paths if (bundle / top).exists())
        entries.append(licences.conda_package_entry(bundle, package, kept))
    return entries


def install(bundle: Path, *what: object) -> None:
    from_pypi(bundle / PACKAGES, *what)
    remove(bundle / PACKAGES, UNUSED_IN_PACKAGES)


def trim_qt(bundle: Path) -> None:
    pyqt = bundle / PACKAGES / "PyQt6"
    for name in RUNTIME_FROM_QT:
        shutil.move(pyqt / "Qt6" / "bin" / f"{name}.dll", bundle / "python")
    used = {path for pattern in USED_IN_PYQT for path in pyqt.glob(pattern)}
    for path in set(filter(Path.is_file, pyqt.rglob("*"))) - used:
        path.unlink()


def add_launcher(path: Path, python: str, code: str) -> None:
    """Writes an .exe that runs `code` with `python`, in the way that pip does.

    It is distlib's launcher, followed by a line that names the Python, and a zip of the code.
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
    # Compiling now speeds the first start, and every start from a read-only folder.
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


def cached_runtime(cache: Path) -> Path:
    """A folder with the zip of Python and the locked packages, and the list of their licences."""
    locked = run("uv", "export", "--quiet", "--frozen", "--no-dev", "--no-emit-project")
    scripts = b"".join(path.read_bytes() for path in sorted(HERE.glob("*.*")))
    recipe = hashlib.sha256((PYTHON_VERSION + locked).encode() + scripts).hexdigest()
    runtime = cache / f"runtime-{recipe[:16]}"
    with FileLock(cache / "runtime.lock"), TemporaryDirectory(dir=cache) as folder:
        if not runtime.exists():
            print("Packing Python and the locked packages for Windows", file=sys.stderr)
            scratch = Path(folder)
            bundle, draft = scratch / "Bedside", scratch / "draft"
            draft.mkdir()
            (scratch / "locked.txt").write_text(locked)
            entries = add_python(bundle, scratch)
            install(bundle, "--requirement", scratch / "locked.txt")
            trim_qt(bundle)
            entries += licences.embedded_part_entries(bundle, scratch, QT_MODULES)
            entries += licences.wheel_entries(bundle)
            (draft / "licences.txt").write_text("\n\n".join(sorted(entries, key=str.lower)))
            add_to_zip(bundle, draft / "runtime.zip")
            draft.rename(runtime)
    return runtime


def add_bedside(bundle: Path, scratch: Path, others_licences: str) -> None:
    run("uv", "build", "--quiet", "--wheel", "--no-build-isolation", "--out-dir", scratch)
    install(bundle, *scratch.glob("*.whl"))
    desk, command = (HERE / "launcher.py").read_text(), "import bedside_app.__main__"
    launchers = {
        "Bedside.exe": (r"python\pythonw.exe", desk),
        # The same two commands, in the same place, as in any other installation.
        "python/Scripts/bedside-desk.exe": (r"..\pythonw.exe", desk),
        "python/Scripts/bedside.exe": (r"..\python.exe", command),
    }
    for name, (python, code) in launchers.items():
        add_launcher(bundle / name, python, code)
    shutil.copytree(ROOT / "docs", bundle / "docs")
    entries = [*licences.wheel_entries(bundle), others_licences]
    entries.append(licences.launchers_entry(bundle, launchers))
    texts = {
        "README.txt": (HERE / "README.txt").read_text(),
        "Licences.txt": "\n\n".join(entries) + "\n",
    }
    for name, text in texts.items():
        (bundle / name).write_text(text, encoding="utf-8", newline="\r\n")


def build(cache: Path, out: Path) -> Path:
    for folder in (cache, out):
        folder.mkdir(parents=True, exist_ok=True)
    runtime = cached_runtime(cache)
    with TemporaryDirectory(dir=cache) as folder:
        scratch = Path(folder)
        add_bedside(scratch / "Bedside", scratch, (runtime / "licences.txt").read_text())
        draft = shutil.copyfile(runtime / "runtime.zip", scratch / "draft.zip")
        add_to_zip(scratch / "Bedside", draft)
        if (size_mb := draft.stat().st_size / 1e6) > MAX_ZIP_MB:
            sys.exit(f"The zip is {size_mb:.0f} MB, and must stay under {MAX_ZIP_MB} MB.")
        return shutil.move(draft, out / f"Bedside-{__version__}-windows-x64.zip")


if __name__ == "__main__":
    print(build(*map(Path, sys.argv[1:])))
