"""Everything in the zip has a licence, and finds its libraries on a bare Windows."""

import base64
import csv
import hashlib
import os
import re
import subprocess
from functools import cache
from pathlib import Path

BUNDLE = Path(os.environ["BEDSIDE_BUNDLE"])
PYTHON, PACKAGES = BUNDLE / "python", BUNDLE / "python" / "Lib" / "site-packages"
# A .pyc file has the licence of its source.
FILES = {path for path in BUNDLE.rglob("*") if path.is_file() and path.suffix != ".pyc"}
BINARIES = sorted(path for path in FILES if path.suffix.lower() in {".dll", ".exe", ".pyd"})
# A wheel's own licence seldom covers these, so each needs an entry that names it.
OFTEN_BY_OTHERS = {
    ".dll",
    ".exe",
    ".zip",
    ".ttf",
    ".otf",
    ".ttc",
    ".pfb",
    ".afm",
    ".woff",
    ".woff2",
}

# Windows 10 has these, as it has every api-ms-win-*. It has no Visual C++ runtime.
IN_WINDOWS_10 = """
    advapi32 authz bcrypt bcryptprimitives cabinet comctl32 comdlg32 credui crypt32 d3d11 d3d12 d3d9
    dwmapi dwrite dxgi gdi32 icuuc imm32 iphlpapi kernel32 ktmw32 loadperf lz32 mpr mscms msi
    msimg32 mswsock netapi32 ntdll ntdsapi odbc32 ole32 oleaut32 pdh powrprof propsys psapi rasapi32
    rpcrt4 secur32 setupapi sfc shell32 shlwapi uiautomationcore user32 userenv uxtheme version
    winhttp wininet winmm winspool ws2_32 wtsapi32
"""


def entries():
    """The heading of each entry of Licences.txt, and its lines by their label."""
    for entry in (BUNDLE / "Licences.txt").read_text(encoding="utf-8").split("\n\n"):
        labels = ("Files", "Text", "Source")
        yield entry.splitlines()[0], {k: re.findall(f"    {k}: (.+)", entry) for k in labels}


def recorded(record):
    """The hash of each file that a wheel had."""
    return {PACKAGES / row[0]: row[1] for row in csv.reader(record.read_text().splitlines())}


def within(path):
    return {path, *path.rglob("*")} & FILES


def test_every_file_is_covered_by_an_entry():
    covered = {BUNDLE / "README.txt", BUNDLE / "Licences.txt", *within(BUNDLE / "docs")}
    for _, lines in entries():
        for text in lines["Text"]:
            covered |= within(BUNDLE / text)
        for name in lines["Files"]:
            path = BUNDLE / name.removeprefix("those listed in ")
            if path.name == "RECORD":
                covered |= {f for f in recorded(path) if f.suffix.lower() not in OFTEN_BY_OTHERS}
            elif path.is_dir():
                covered |= {file for file in within(path) if not file.is_relative_to(PACKAGES)}
            else:
                covered.add(path)
    assert len(FILES) > 1000
    assert sorted(FILES - covered) == []


def test_every_entry_has_its_licence_in_full_and_copyleft_has_its_source():
    copyleft = set()
    for heading, lines in entries():
        assert lines["Files"], heading
        sizes = [sum(f.stat().st_size for f in within(BUNDLE / text)) for text in lines["Text"]]
        assert sizes and all(sizes) and max(sizes) > 200, heading
        if re.search("GPL|MPL|General Public", heading, re.IGNORECASE):
            copyleft.add(heading.split()[0])
            assert lines["Source"], heading
    assert {"bedside", "psychopy", "PyQt6", "PyQt6-Qt6", "Qt"} <= copyleft


def test_qts_third_parties_are_credited_and_the_fonts_have_the_open_font_licence():
    notices = (PYTHON / "licences" / "Qt-third-parties.txt").read_text(encoding="utf-8")
    for credit in ("Unicode, Inc.", "Robert Penner", "Khronos", "USC/Information", "===== MIT"):
        assert credit in notices
    assert "PERMISSION & CONDITIONS" in (PYTHON / "licences" / "OFL-1.1.txt").read_text()


def test_the_allocator_and_the_hashes_that_are_compiled_into_python_are_credited():
    notices = (PYTHON / "licences" / "Python-third-parties.txt").read_text(encoding="utf-8")
    for credit in ("mimalloc", "HACL*", "===== MIT"):
        assert credit in notices


def test_microsofts_files_are_only_those_that_wheels_distribute_and_are_unchanged():
    records = PACKAGES.glob("*.dist-info/RECORD")
    in_wheels = {digest for record in records for digest in recorded(record).values()}
    maker = re.compile(
        b"\0+".join(word.encode("utf-16-le") for word in ("CompanyName", "Microsoft"))
    )
    microsofts = [path for path in BINARIES if maker.search(path.read_bytes())]
    assert PYTHON / "vcruntime140.dll" in microsofts
    for path in microsofts:
        digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest())
        assert f"sha256={digest.decode().rstrip('=')}" in in_wheels, path
        assert re.match("msvcp140|vcruntime140|vcomp140", path.name), path


@cache
def linkage(binary):
    """The functions that a binary imports from each library, and those that it exports."""
    command = ["x86_64-w64-mingw32-objdump", "-p", binary]
    listing = subprocess.check_output(command, text=True, errors="replace")
    imports = {
        library.lower(): set(re.findall(r"^\t\w+\t +\d+ +([^<\s]\S*)", functions, re.MULTILINE))
        for library, functions in re.findall(r"DLL Name: (\S+)\n(.*?)\n\n", listing, re.DOTALL)
    }
    return imports, set(re.findall(r"^\t\[ *\d+\] (\S+)$", listing, re.MULTILINE))


def folders_searched_by(binary):
    """Its own, Python's, and the one that its package adds when it is imported."""
    folders = [binary.parent, PYTHON]
    if binary.is_relative_to(PACKAGES):
        package = binary.relative_to(PACKAGES).parts[0]
        added = {"PyQt6": "PyQt6/Qt6/bin", "sklearn": "sklearn/.libs", "win32": "pywin32_system32"}
        folders.append(PACKAGES / added.get(package, f"{package}.libs"))
    return folders


def test_every_imported_function_is_in_the_zip_or_in_a_library_of_windows_10():
    """Running the zip would check only what it loads, and only against Wine's libraries."""
    libraries = {(path.parent, path.name.lower()): path for path in BINARIES}
    [interpreter] = PYTHON.glob("python3??.dll")
    assert "memcpy" in linkage(interpreter)[0]["vcruntime140.dll"]
    unresolved = []
    for binary in BINARIES:
        for name, functions in linkage(binary)[0].items():
            if name.startswith("api-ms-win-") or Path(name).stem in IN_WINDOWS_10.split():
                continue
            places = ((folder, name) for folder in folders_searched_by(binary))
            found = [libraries[place] for place in places if place in libraries]
            if not found or any(functions - linkage(library)[1] for library in found):
                unresolved.append(f"{binary.name} needs {name}")
    assert unresolved == []


def test_nothing_that_only_wine_needs_is_in_the_zip():
    stand_ins = {"ucrtbase", "icuuc", "icuuc78", "bcryptprimitives", "mscms", "cfgmgr32"}
    assert not stand_ins & {library.stem for library in BINARIES}
