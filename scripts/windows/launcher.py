"""What Bedside.exe runs. It has no console, so a failure to start is shown in a message box."""

import ctypes
import traceback

ERROR_ICON = 0x10


def show(error: BaseException) -> None:
    cause = "".join(traceback.format_exception_only(error))
    advice = "If files are missing, unpack the whole zip again."
    ctypes.windll.user32.MessageBoxW(None, f"{cause}\n{advice}", "Bedside cannot open", ERROR_ICON)


try:
    from bedside_app.cli import main
    from bedside_app.domain.errors import BedsideError
except Exception as error:
    show(error)
    raise

try:
    main()
except SystemExit as ending:
    # The desk shows a BedsideError itself, so only other causes need the box.
    if ending.code and ending.__context__ and not isinstance(ending.__context__, BedsideError):
        show(ending.__context__)
    raise
