"""What Bedside.exe runs. It has no console, so a failure to start is shown in a message box."""

import ctypes
import traceback

ERROR_ICON = 0x10

try:
    from bedside_app.cli import main

    main()
except Exception as error:
    cause = "".join(traceback.format_exception_only(error))
    advice = "If files are missing, unpack the whole zip again."
    ctypes.windll.user32.MessageBoxW(None, f"{cause}\n{advice}", "Bedside cannot open", ERROR_ICON)
    raise SystemExit(1) from error
