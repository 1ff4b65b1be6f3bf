"""Runs Python with these arguments, as the child of a Windows process.

A program that Wine starts from Linux has no parent. PsychoPy asks for it when it is imported,
and Python then looks further with a function that Wine 8 lacks.
"""

import subprocess
import sys

sys.exit(subprocess.call([sys.executable, *sys.argv[1:]]))
