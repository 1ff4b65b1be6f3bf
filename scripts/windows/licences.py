"""Gathers the licence of everything in the zip, and writes the entries of Licences.txt.

Each function adds the texts that the zip lacks, and returns entries. Paths are those in the zip.
"""

import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from fetching import PACKAGES, ROOT, from_conda, from_pypi

TEXTS = "python/licences"
STANDARD_TEXTS = "licensedcode-data==32.1.0"  # ScanCode's collection of licences

# conda-forge supplies the text alone. The wheel of pyserial lacks its own, and the others are
# compiled into Qt or freetype-py.
TEXTS_FROM_CONDA = ("pyserial", "double-conversion", "freetype", "harfbuzz", "libpng")

# Qt's bill of materials comes from a build for Linux, which lacks these parts or takes them from
# the system. Each has its licence and its copyright holder.
IN_QT_FOR_WINDOWS = (
    ("D3D12 Memory Allocator", "MIT", "Copyright Advanced Micro Devices, Inc."),
    ("Wintab API", "LicenseRef-Lcs-Telegraphics", "Copyright LCS/Telegraphics"),
    (
        "PCRE2",
        "LicenseRef-BSD-3-Clause-with-PCRE2-Binary-Like-Packages-Exception",
        "Copyright University of Cambridge, Philip Hazel and Zoltan Herczeg",
    ),
)
# Compiled into Python, whose package has only Python's own licence.
IN_PYTHON = (
    ("HACL*", "MIT", "Copyright INRIA, CMU, Microsoft Corporation and HACL* Contributors"),
    ("Mersenne Twister", "BSD-3-Clause", "Copyright Makoto Matsumoto and Takuji Nishimura"),
    ("mimalloc", "MIT", "Copyright Microsoft Research and Daan Leijen"),
    ("pyzstd", "BSD-3-Clause", "Copyright Ma Lin and contributors"),
    ("SipHash", "MIT", "Copyright Marek Majkowski"),
    ("strtod and dtoa", "dtoa", "Copyright Lucent Technologies"),
)


def entry(
    heading: str, *, files: Iterable[str] = (), texts: Iterable[str] = (), source: str = ""
) -> str:
    lines = [heading, *(f"Files: {each}" for each in files), *(f"Text: {each}" for each in texts)]
    return "\n    ".join([*lines, f"Source: {source}"] if source else lines)


def conda_package_entry(bundle: Path, package: dict[str, Any], files: Iterable[str]) -> str:
    _copy_conda_texts(bundle, package)
    # SQLite is in the public domain, and its package has no text.
    text = "blessing.txt" if package["license"] == "blessing" else package["name"]
    heading = f"{package['name']} {package['version']}: {package['license']}"
    return entry(heading, files=files, texts=[f"{TEXTS}/{text}"])


def _copy_conda_texts(bundle: Path, package: dict[str, Any]) -> None:
    texts = Path(package["extracted_package_dir"], "info", "licenses")
    if texts.is_dir():
        shutil.copytree(texts, bundle / TEXTS / package["name"])


def wheel_entries(bundle: Path) -> Iterator[str]:
    locked = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    sources = {(p["name"], p["version"]): p["sdist"]["url"] for p in locked if "sdist" in p}
    for package in metadata.distributions(path=[str(bundle / PACKAGES)]):
        about, name = package.metadata, re.sub("[_.]", "-", package.name.lower())
        classified = [c for c in about.get_all("Classifier", []) if c.startswith("License ::")]
        licence = (
            about.get("License-Expression")
            or ", ".join(each.rpartition(":: ")[2] for each in classified)
            or about.get("License", "see its text").partition("\n")[0]
        )
        present = [f"{PACKAGES}/{file}" for file in package.files if file.locate().exists()]
        texts = [file for file in present if re.search("/(LICEN[CS]E|COPYING)[^/]*$", file)]
        source = sources.get((name, package.version), "")
        if name in TEXTS_FROM_CONDA:
            texts.append(f"{TEXTS}/{name}")
        if name == "pyqt6-qt6":
            source = _qt_source(package.version)
        elif not any(file.endswith(".pyd") for file in present):
            source = source or f"its Python files, in {PACKAGES}"
        [record] = (file for file in present if file.endswith(".dist-info/RECORD"))
        heading = f"{package.name} {package.version}: {licence}"
        yield entry(heading, files=[f"those listed in {record}"], texts=texts, source=source)


def launchers_entry(bundle: Path, launchers: Iterable[str]) -> str:
    distlib, text = metadata.distribution("distlib"), f"{TEXTS}/distlib.txt"
    [original] = (file for file in distlib.files if file.name == "LICENSE.txt")
    (bundle / TEXTS).mkdir(parents=True)
    shutil.copy(original.locate(), bundle / text)
    return entry(f"Launchers of distlib {distlib.version}: PSF-2.0", files=launchers, texts=[text])


def embedded_part_entries(bundle: Path, scratch: Path, qt_modules: Iterable[str]) -> list[str]:
    """The libraries and fonts that packages carry, which have licences of their own."""
    [qt] = metadata.distributions(name="PyQt6-Qt6", path=[str(bundle / PACKAGES)])
    same_qt = f"qt6-main={qt.version.rpartition('.')[0]}"
    for package in from_conda(scratch / "qt", "linux-64", "--no-deps", same_qt, *TEXTS_FROM_CONDA):
        if package["name"] in TEXTS_FROM_CONDA:
            _copy_conda_texts(bundle, package)
    standard = _standard_texts(scratch / "standard")
    microsoft = "LicenseRef-scancode-ms-visual-studio-2017"
    for name, text in {
        "OFL-1.1.txt": standard["OFL-1.1"],
        "blessing.txt": standard["blessing"],
        "Visual-Studio.txt": standard[microsoft],
        "Microsoft.txt": Path(__file__).with_name("Microsoft.txt").read_text(),
        "Python-third-parties.txt": _notices("Python", IN_PYTHON, standard),
        "Qt-third-parties.txt": _qt_notices(scratch / "qt/lib/qt6/sbom", qt_modules, standard),
    }.items():
        (bundle / TEXTS / name).write_text(text, encoding="utf-8", newline="\r\n")

    def part(heading: str, files: list[str], texts: list[str], source: str = "") -> str:
        return entry(heading, files=_find(bundle, files), texts=_find(bundle, texts), source=source)

    # Qt's wheel has only the LGPL, which builds on the GPL in PyQt's.
    gnu = [f"{PACKAGES}/pyqt6_qt6-*/LICENSE", f"{PACKAGES}/pyqt6-*/licenses/LICENSE"]
    in_qt = ("Qt-third-parties.txt", "double-conversion", "freetype", "harfbuzz", "libpng")
    fonts = f"{PACKAGES}/matplotlib/mpl-data/fonts/ttf"
    return [
        part(
            f"Qt {qt.version}, with its third parties' code: LGPL-3.0-only, and see the texts",
            [f"{PACKAGES}/PyQt6/Qt6/bin/Qt6*.dll", f"{PACKAGES}/PyQt6/Qt6/plugins/*/*.dll"],
            [*gnu, *(f"{TEXTS}/{name}" for name in (*in_qt, "libzlib"))],
            _qt_source(qt.version),
        ),
        part(
            "Microsoft Visual C++ runtime: Distributable Code of Visual Studio",
            ["**/msvcp140*.dll", "**/vcruntime140*.dll", "**/vcomp140.dll"],
            [f"{TEXTS}/Microsoft.txt", f"{TEXTS}/Visual-Studio.txt"],
        ),
        part(
            "OpenBLAS, with LAPACK and GCC's runtime: BSD-3-Clause, and see the texts",
            [f"{PACKAGES}/*.libs/*scipy_openblas*.dll"],
            [f"{PACKAGES}/numpy-*/licenses/LICENSE.txt", f"{PACKAGES}/scipy-*/LICENSE.txt"],
        ),
        part(
            "FreeType (freetype.org), with HarfBuzz: FTL and MIT",
            [f"{PACKAGES}/freetype/libfreetype.dll"],
            [f"{TEXTS}/freetype", f"{TEXTS}/harfbuzz"],
        ),
        part(
            "Third parties' code in Python: MIT, BSD-3-Clause and dtoa",
            ["python/python3??.dll", "python/DLLs/_zstd.pyd"],
            [f"{TEXTS}/Python-third-parties.txt"],
        ),
        part(
            "PyWinTypes: BSD-3-Clause",
            [f"{PACKAGES}/pywin32_system32/pywintypes*.dll"],
            [f"{PACKAGES}/win32/License.txt"],
        ),
        part(
            "Fonts of Matplotlib: OFL-1.1, Bitstream Vera and BaKoMa",
            [f"{fonts}/{family}*.ttf" for family in ("DejaVu", "STIX", "LastResort", "cm")],
            [f"{PACKAGES}/matplotlib-*/LICENSE", f"{fonts}/LICENSE_*", f"{TEXTS}/OFL-1.1.txt"],
        ),
    ]


def _find(bundle: Path, patterns: list[str]) -> Iterator[str]:
    for pattern in patterns:
        if not (paths := sorted(bundle.glob(pattern))):
            raise SystemExit(f"The list of licences names {pattern}, which is not in the zip.")
        yield from (path.relative_to(bundle).as_posix() for path in paths)


def _qt_source(version: str) -> str:
    return f"https://download.qt.io/archive/qt/{version.rpartition('.')[0]}/{version}/submodules/"


def _standard_texts(folder: Path) -> dict[str, str]:
    """The text of each licence, by its SPDX identifier."""
    from_pypi(folder, STANDARD_TEXTS)
    texts = {}
    for file in folder.glob("licensedcode/data/licenses/*.LICENSE"):
        header, _, text = file.read_text(encoding="utf-8").partition("\n---\n")
        if identifier := re.search("^spdx_license_key: (.+)", header, re.MULTILINE):
            texts[identifier[1]] = text.strip()
    return texts


def _qt_notices(bills: Path, modules: Iterable[str], standard: dict[str, str]) -> str:
    """Others' code in these modules of Qt, from Qt's own bills of materials (SPDX documents)."""
    files = [*bills.glob("qtbase-*.spdx"), *bills.glob("qtsvg-*.spdx")]
    bill = "\n".join(file.read_text(encoding="utf-8") for file in files)
    parts = re.findall(
        rf"PackageName: (?:{'|'.join(modules)})_Attribution_([^\n]+)"
        r".*?PackageLicenseConcluded: ([^\n]+)"
        r".*?PackageCopyrightText: (?:<text>(.*?)</text>|NOASSERTION)",
        bill,
        re.DOTALL,
    )
    own = dict(re.findall(r"LicenseID: (\S+)\nExtractedText: <text>(.*?)</text>", bill, re.DOTALL))
    return _notices("Qt", [*parts, *IN_QT_FOR_WINDOWS], standard | own)


def _notices(program: str, parts: Sequence[tuple[str, str, str]], texts: dict[str, str]) -> str:
    """Lists each part with its licence and its copyright holders, and then each licence's text."""
    named = {word for _, licence, _ in parts for word in licence.split()} - {"AND", "OR"}
    sections = [
        f"{program} holds the following code of other authors. Each licence follows the list.",
        *(f"{name}: {licence}\n{holders}" for name, licence, holders in parts),
        *(f"===== {name} =====\n\n{texts[name]}" for name in sorted(named)),
    ]
    return "\n\n".join(sections) + "\n"
