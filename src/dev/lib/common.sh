# shellcheck shell=bash
# Paths, messages, secrets and ports, for every script here. Expects ROOT, the checkout.

say() { printf 'warren: %s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

is_root() { [ "$EUID" = 0 ]; }

absolute() {
  case $1 in
    /*) printf '%s\n' "$1" ;;
    *) printf '%s\n' "$PWD/${1#./}" ;;
  esac
}

# A path for the user to paste: relative to their directory if it lies below it.
shown_path() { printf %q "${1/#"$PWD"\//./}"; }

# project_name DIR: the folder's name as a Maven artifactId.
project_name() {
  local name
  name=$(basename "$1" | LC_ALL=C tr '[:upper:]' '[:lower:]' | LC_ALL=C tr -cs 'a-z0-9' - | sed 's/^-//; s/-$//')
  echo "${name:-shop}"
}

# Creates a directory that only its owner can enter. One that exists keeps its permissions.
private_dir() {
  [ -d "$1" ] || { mkdir -p "$1" && chmod 700 "$1"; }
}

# write_private FILE: replaces FILE with standard input, in one step and with mode 0600.
write_private() {
  (umask 077 && cat >"$1.new" && mv -f "$1.new" "$1")
}

# Exports the KEY=value lines of a file. Values are taken as they are, never run as shell code.
export_file() {
  local line
  while IFS= read -r line; do export "${line?}"; done <"$1"
}

random_hex() { od -An -N"$1" -tx1 /dev/urandom | tr -d ' \n'; }

# saved_secret FILE: prints the secret in FILE, which is generated on first use.
saved_secret() {
  [ -s "$1" ] || random_hex 16 | write_private "$1"
  cat "$1"
}

# Asks the kernel rather than connecting, so that another program's server is not disturbed.
is_listening() {
  if [ -r /proc/net/tcp ]; then
    grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6
  else
    netstat -an | grep -E "[.:]$1 .*LISTEN" >/dev/null
  fi
}

# saved_port FILE: prints the port in FILE, first replacing it if it is missing or taken.
# Ports stay below the ephemeral range, so that no outgoing connection takes one between restarts.
saved_port() {
  local port=''
  [ ! -s "$1" ] || port=$(cat "$1")
  while [ -z "$port" ] || is_listening "$port"; do
    port=$((12000 + 16#$(random_hex 2) % 20000))
  done
  echo "$port" | tee "$1"
}

WARREN_HOME=$(absolute "${WARREN_HOME:-$ROOT/.warren}")
# RabbitMQ's scripts, and many from conda-forge, cannot run from a path with a space.
case $WARREN_HOME in
  *' '*) WARREN_TOOLS=$(absolute "${WARREN_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/warren}") ;;
  *) WARREN_TOOLS=$(absolute "${WARREN_TOOLS:-$WARREN_HOME/tools}") ;;
esac
[[ $WARREN_TOOLS != *' '* ]] || die "Programs cannot run from $WARREN_TOOLS. Set WARREN_TOOLS to a path without a space."
export WARREN_HOME WARREN_TOOLS
