# shellcheck shell=bash
# The ways to get a missing program: conda-forge, Debian's packages, Homebrew.

# Asks on a terminal; elsewhere says what is about to happen.
confirm() {
  local answer
  if [ -t 0 ] && [ -t 2 ]; then
    read -rp "warren: $1? [Y/n] " answer || return 1
    case $answer in '' | [Yy]*) ;; *) return 1 ;; esac
  else
    say "$1."
  fi
}

# The mark holds the folder's path, because programs from conda-forge do not survive a move.
is_installed() { [ -f "$1/.complete" ] && [ "$(cat "$1/.complete")" -ef "$1" ]; }

readable_by_all() { umask 022 && "$@"; }

# install_into PREFIX COMMAND...: fills a private folder once. One left half done is started afresh.
install_into() {
  local prefix=$1 status=0
  shift
  mkdir -p "$(dirname "$prefix")"
  lock "$prefix.lock" "Waiting for another command that installs $prefix."
  if ! is_installed "$prefix"; then
    rm -rf "$prefix"
    if step logged "$prefix.log" readable_by_all "$@"; then
      echo "$prefix" >"$prefix/.complete"
    else
      tail -n 15 "$prefix.log" >&2
      say "That failed; the whole log is $prefix.log."
      rm -rf "$prefix"
      status=1
    fi
  fi
  unlock "$prefix.lock"
  return "$status"
}

# from_conda PREFIX PACKAGE...
from_conda() {
  local prefix=$1 conda
  shift
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  say "Getting $* from conda-forge into $prefix. This can take a few minutes, once."
  install_into "$prefix" "$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# from_debs PREFIX PACKAGE...: unpacks packages, and those they need that the system lacks.
# Unlike installing them, this needs no root, and starts and enables no system service.
from_debs() {
  local prefix=$1
  shift
  have apt-get && confirm "Download $* with apt-get and unpack into $prefix" &&
    install_into "$prefix" unpack_debs "$prefix" "$@"
}

unpack_debs() {
  local prefix=$1 deb
  shift
  local apt=(apt-get --yes -o "Dir::State::Lists=$prefix/apt/lists" -o "Dir::Cache=$prefix/apt" -o Debug::NoLocking=1)
  mkdir -p "$prefix/apt/lists/partial" "$prefix/apt/archives/partial" &&
    "${apt[@]}" update &&
    "${apt[@]}" install --download-only --reinstall --no-install-recommends "$@" || return 1
  for deb in "$prefix"/apt/archives/*.deb; do dpkg -x "$deb" "$prefix" || return 1; done
  rm -rf "$prefix/apt"
}

# Lets programs that from_debs unpacked find the libraries unpacked with them.
use_deb_libraries() {
  local dir
  for dir in "$1"/usr/lib/*-linux-*; do
    [ ! -d "$dir" ] || export LD_LIBRARY_PATH=$dir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  done
}

# from_apt PACKAGE...: a system-wide install, for programs that bring no service with them.
from_apt() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq --yes -o DPkg::Lock::Timeout=300)
  have apt-get || return 1
  if ! is_root; then
    have sudo || return 1
    apt=(sudo "${apt[@]}")
  fi
  confirm "Install $* with apt-get" &&
    "${apt[@]}" update >&2 && "${apt[@]}" install --no-install-recommends "$@" >/dev/null
}

from_brew() {
  have brew && confirm "Install $* with Homebrew" && brew install "$@" >&2
}

# cannot_get WHAT
cannot_get() {
  die "$1 is missing, and could not be installed. Install it, or put micromamba on the PATH, and try again."
}
