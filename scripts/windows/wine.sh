# Sourced by scripts/test-windows: makes a Wine that can stand in for Windows 10.
# All that only Wine needs goes into its prefix, so that the bundle runs exactly as it ships.

WINE_PACKAGES="wine wine64 fonts-wine binutils-mingw-w64-x86-64 openbox wmctrl unzip
  libxcomposite1 libxcursor1 libxfixes3 libxi6 libxinerama1 libxrender1"

export WINEDEBUG=-all LC_ALL=C.UTF-8
export USER="Zoë Müller" # names the Windows account, and so the folder of the records
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase,mscms,cfgmgr32=n,b'
# A bare Windows has no Visual C++ runtime, so Wine must not lend its own.
WINEDLLOVERRIDES+=';vcruntime140,vcruntime140_1,msvcp140,msvcp140_1,msvcp140_2,vcomp140,concrt140=n'
# Python asks WMI about the system, and does without when it is absent. Wine 8's would abort it.
WINEDLLOVERRIDES+=';wbemprox='
PATH=/usr/lib/wine:$PATH

# Sets $wine_template to a finished prefix. Each run works in a copy of it.
need_wine() {
  APT_OPTIONS=--no-install-recommends need_debian_packages $WINE_PACKAGES
  wine_template=$cache/wine-$({ wine64 --version; cat "${BASH_SOURCE[0]}"; } | sha256sum | cut -c-16)
  (
    flock 9
    [ -d "$wine_template" ] || make_prefix 9>&-
  ) 9>"$cache/wine.lock"
}

# Makes $WINEPREFIX from the template $1. Files are hard links, except for the registry,
# which Wine rewrites in place.
copy_prefix() {
  cp -al "$1" "$WINEPREFIX"
  cp --remove-destination "$1"/*.reg "$WINEPREFIX"
}

make_prefix() {
  echo "Setting Wine up in $wine_template" >&2
  export WINEPREFIX=$scratch/new-prefix
  # Without RandR, Wine sees the monitors that the tests make of one virtual screen.
  xvfb-run -a bash -e >&2 <<'END'
wine64 wineboot --init </dev/null
wine64 winecfg -v win10 </dev/null
wine64 reg add 'HKCU\Software\Wine\X11 Driver' /v UseXRandR /d N /f </dev/null
wine64 reg add 'HKCR\.html' /ve /d htmlfile /f </dev/null
wineserver --wait
END
  rm -f "$WINEPREFIX/wineserver" # Each copy must name a server of its own.
  cd "$WINEPREFIX/drive_c/windows/system32"
  add_missing_libraries
  # Wine links these to the real home folder, where tests must not write.
  find "$WINEPREFIX/drive_c/users" -maxdepth 2 -type l -delete -exec mkdir {} \;
  mv "$WINEPREFIX" "$wine_template"
}

# Parts of Windows 10 that Wine 8 lacks, each with the package that asks for it.
add_missing_libraries() {
  CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix "$scratch/system" --no-deps \
    --platform win-64 --override-channels --channel conda-forge icu=78 ucrt >&2
  cp --remove-destination "$scratch"/system/Library/bin/{icuuc78,icudt78,ucrtbase}.dll . # Qt, NumPy
  exports icuuc78.dll | sed -nE 's/^(ucnv_.*|UCNV_.*)_78$/\1 = icuuc78.&/p' | library icuuc # Qt
  echo 'ProcessPrng = advapi32.SystemFunction036' | library bcryptprimitives # pydantic
  printf '%s = fail\n' OpenColorProfileW CloseColorProfile GetColorProfileFromHandle \
    WcsCreateIccProfile | library mscms # Qt
  local devices
  devices=$(exports cfgmgr32.dll | sed 's/.*/& = setupapi.&/')
  printf '%s\nCM_MapCrToWin32Err = fail\n' "$devices" | library cfgmgr32 # pyserial
}

exports() {
  x86_64-w64-mingw32-objdump -p "$1" | sed -nE '/Name Pointer\] Table/,/^$/s/^\s*\[ *[0-9]+\] //p'
}

# Links NAME.dll from lines of "function = other_library.function", or of "function = fail".
library() {
  { printf 'LIBRARY %s.dll\nEXPORTS\n' "$1"; cat; } >"$scratch/$1.def"
  x86_64-w64-mingw32-as -o "$scratch/$1.o" <<'END'
.globl start, fail
start: mov $1, %eax
       ret
fail:  xor %eax, %eax
       ret
END
  x86_64-w64-mingw32-ld --shared --entry start -o "$1.dll" "$scratch/$1.o" "$scratch/$1.def"
}
