"""uv.lock gives every laptop all that Bedside imports there, as wheels that it can install."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.markers import Marker
from packaging.utils import canonicalize_name

from tests.support.xvfb import virtual_screen

LOCK = (Path(__file__).parents[1] / "uv.lock").read_text()
PACKAGES = tomllib.loads(LOCK)["package"]
SYSTEMS = ("win32", "darwin", "linux")
UP_TO_MACOS_14 = r"macosx_1[0-4]_\d+_"
# The packages behind modules that exist on one system alone, and so cannot be looked up here.
SYSTEM_MODULES = {
    "pywin32": ("win32api", "win32con", "win32gui", "win32process"),
    "pyobjc-core": ("objc",),
    "pyobjc-framework-cocoa": ("AppKit", "Foundation"),
    "pyobjc-framework-quartz": ("Quartz",),
}
PROVIDERS = {
    module: set(map(canonicalize_name, names)) for module, names in packages_distributions().items()
} | {module: {name} for name, modules in SYSTEM_MODULES.items() for module in modules}


def locked_for(system):
    """The names of the packages that a user of that system gets, with no developers' tools."""
    found, waiting = set(), ["bedside"]
    while waiting:
        found.add(name := waiting.pop())
        for package in (each for each in PACKAGES if each["name"] == name):
            for need in package.get("dependencies", []):
                marker = need.get("marker")
                if need["name"] not in found and (
                    not marker or Marker(marker).evaluate({"sys_platform": system})
                ):
                    waiting.append(need["name"])
    return found


def imports_only_on(system, node, inside=False):
    """Modules that code under `if sys.platform == system` imports, and cannot do without."""
    if inside and isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif inside and isinstance(node, ast.ImportFrom) and not node.level:
        yield node.module.partition(".")[0]
    elif isinstance(node, ast.If):
        chosen = bool(
            re.search(f"platform(?: == | in .*|.startswith.)'{system}", ast.unparse(node.test))
        )
        for branch, taken in ((node.body, inside or chosen), (node.orelse, inside and not chosen)):
            for child in branch:
                yield from imports_only_on(system, child, taken)
    elif not isinstance(node, ast.Try | ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from imports_only_on(system, child, inside)


@pytest.fixture(scope="module")
def loaded_files(tmp_path_factory):
    everywhere = set.intersection(*map(locked_for, SYSTEMS))
    hidden = [
        module
        for module, providers in PROVIDERS.items()
        if not providers & everywhere and module not in sys.stdlib_module_names
    ]
    assert {"Xlib", "pytest"} <= set(hidden)
    with virtual_screen(tmp_path_factory.mktemp("imports")) as screen:
        process = screen.python(Path(__file__).with_name("import_everything.py"), *hidden)
        return screen.finish(process, patience_s=180)[0].splitlines()


def test_a_window_opens_with_only_the_packages_that_every_system_gets(loaded_files):
    assert any(file.endswith("pygletbackend.py") for file in loaded_files)


@pytest.mark.parametrize(("system", "known"), [("win32", "pyglet"), ("darwin", "AppKit")])
def test_what_is_imported_on_one_system_alone_is_locked_for_it(loaded_files, system, known):
    files = (Path(f) for f in loaded_files if re.search(r"/(psychopy|bedside_app)/.*\.py$", f))
    sources = (source for file in files if system in (source := file.read_text()))
    imported = {name for source in sources for name in imports_only_on(system, ast.parse(source))}
    assert known in imported
    locked = locked_for(system)
    for module in imported - sys.stdlib_module_names - {"bedside_app"}:
        assert PROVIDERS.get(module, set()) & locked, module


@pytest.mark.parametrize(
    ("system", "tag"),
    [
        ("win32", "win_amd64"),
        ("darwin", UP_TO_MACOS_14 + "(arm64|universal2)"),
        ("darwin", UP_TO_MACOS_14 + "(x86_64|universal2)"),
        ("linux", "manylinux.*x86_64"),
    ],
)
def test_the_lock_has_a_wheel_of_every_package_for_each_laptop(system, tag):
    needed = locked_for(system) - {"bedside"}
    for package in (each for each in PACKAGES if each["name"] in needed):
        wheels = " \n".join(wheel["url"] for wheel in package.get("wheels", []))
        assert re.search(f"(none-any|{tag}).*whl", wheels), package["name"]


def test_the_lock_names_only_the_public_index():
    assert set(re.findall(r"https?://([^/\"]+)", LOCK)) == {"pypi.org", "files.pythonhosted.org"}
