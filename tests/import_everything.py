"""Imports all that Bedside ever imports and opens a window, with the modules named hidden.

Usage: import_everything.py MODULE... Prints the file of each module that was loaded.
"""

import ast
import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]

sys.modules.update(dict.fromkeys(sys.argv[1:]))

for package in ("bedside_app", "models", "stimuli"):
    for file in (ROOT / package).rglob("*.py"):
        if file.stem != "__main__":
            import_module(
                ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            )
        # Heavy libraries are imported inside functions, which loading the file does not run.
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module]
                    if isinstance(node, ast.ImportFrom)
                    else [a.name for a in node.names]
                )
                for name in names:
                    if name.partition(".")[0] not in sys.stdlib_module_names:
                        import_module(name)

from bedside_app import display  # noqa: E402
from bedside_app.domain.settings import load_settings  # noqa: E402
from bedside_app.records.folder import DataFolder  # noqa: E402

display.check_screen(load_settings(), DataFolder.at(None))
for module in list(sys.modules.values()):
    print(vars(module).get("__file__") if module else None)
