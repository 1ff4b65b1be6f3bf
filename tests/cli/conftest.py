import io

import pytest

from bedside_app.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `bedside` in this process, which is far quicker than the `bedside` fixture.

    It has no display, works in `tmp_path`, and keeps its records in `tmp_path / "data"`.
    It returns stdout, followed by stderr if a refusal is expected.
    """
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, typed="", refused=False):
        argv = ["bedside", *map(str, arguments), "--data-dir", str(tmp_path / "data")]
        monkeypatch.setattr("sys.argv", argv)
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        assert ended.value.code == (1 if refused else 0), printed
        return printed.out + printed.err if refused else printed.out

    return run
