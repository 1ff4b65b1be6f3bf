import ast
import inspect

from bedside_app.workflows import lazy


def test_mypy_checks_the_same_modules_that_are_imported_at_run_time():
    [type_checking] = [n for n in ast.parse(inspect.getsource(lazy)).body if isinstance(n, ast.If)]
    checked = {
        name.asname or name.name: f"{statement.module}.{name.name}"
        for statement in type_checking.body
        for name in statement.names
    }
    assert checked == {name: getattr(lazy, name).__name__ for name in lazy._MODULES}
