# Sourced by the other scripts: installs what is missing, and says so.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python_version=$(<"$root/.python-version")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/bedside-build

SCREEN_PACKAGES="libgl1 libglu1-mesa libgl1-mesa-dri libegl1 libfontconfig1 fonts-dejavu-core
  libdbus-1-3 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
  libxcb-xinerama0 libxkbcommon-x11-0 fonts-noto-ui-core fonts-wqy-microhei"
TEST_PACKAGES="xvfb xauth xdotool"

need_debian_packages() {
  command -v dpkg-query >/dev/null || return 0
  local installed missing=() as_root=()
  # Newer releases rename some libraries, and provide the old name.
  installed=$(dpkg-query -W -f '${db:Status-Abbrev} ${Package} ${Provides} \n' | grep '^ii' | tr , ' ')
  for package in "$@"; do
    [[ $installed == *" $package "* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing system packages: ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq ${APT_OPTIONS-} "${missing[@]}" >&2
}

need_uv() {
  PATH="$root/.tools/bin:$PATH"
  # An older uv does not know exclude-dependencies, and would reject the lock.
  if uv --version 2>/dev/null | grep -qE '^uv (0\.[1-9][0-9]|[1-9])'; then return 0; fi
  echo "Installing uv in $root/.tools" >&2
  python3 -c 'import ensurepip' 2>/dev/null || need_debian_packages python3-venv
  python3 -m venv "$root/.tools"
  "$root/.tools/bin/pip" install --quiet --upgrade uv >&2
}

need_environment() {
  need_uv
  if ! uv sync --project "$root" --locked --inexact --check --quiet "$@" 2>/dev/null; then
    echo "Installing the locked Python environment in $root/.venv" >&2
    # This also downloads Python, if the computer lacks the version in .python-version.
    uv sync --project "$root" --locked --inexact --compile-bytecode --quiet "$@" || {
      uv python find "$python_version" &>/dev/null ||
        echo "Bedside runs on Python $python_version, which uv could neither find nor download." \
          "Install it beside your own Python, as python$python_version, and try again." >&2
      return 1
    }
  fi
  PATH="$root/.venv/bin:$PATH"
}

need_micromamba() {
  command -v micromamba >/dev/null && return 0
  echo "Install micromamba first: it fetches Python for Windows from conda-forge." >&2
  return 1
}
