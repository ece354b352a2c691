# shellcheck shell=bash
# Background processes and locks. A process is known by its id and its start time, as ids are reused.

# Prints when a live process started. Fails for one that is gone or a zombie.
started_at() {
  local stat fields
  if [ -d /proc/self ]; then
    { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
    read -ra fields <<<"${stat##*) }"
    [ "${fields[0]}" != Z ] && echo "${fields[19]}"
  else
    stat=$(TZ=UTC LC_ALL=C ps -o state=,lstart= -p "$1") || return 1
    read -ra fields <<<"$stat"
    [ "${fields[0]#Z}" = "${fields[0]}" ] && echo "${fields[*]:1}"
  fi
}

# is_running PID_FILE
is_running() {
  local now
  [ -s "$1" ] && [ -s "$1.started" ] && now=$(started_at "$(cat "$1")") && [ "$now" = "$(cat "$1.started")" ]
}

# spawn PID_FILE LOG COMMAND...: runs it in a process group of its own, out of reach of the
# terminal's Ctrl-C, so that things can be stopped in order. The last log is kept as LOG.previous.
spawn() {
  local pid_file=$1 log=$2
  shift 2
  [ ! -f "$log" ] || mv -f "$log" "$log.previous"
  : >"$log"
  (
    trap '' HUP
    set -m
    "$@" </dev/null >>"$log" 2>&1 &
    set +m
    echo $! >"$pid_file"
    started_at $! >"$pid_file.started" || true
  )
}

# await SECONDS COMMAND...: waits for the command to succeed.
await() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@"; do
    [ "$SECONDS" -lt "$deadline" ] || return 1
    sleep 0.2
  done
}

has_ended() { ! is_running "$1"; }

# halt PID_FILE [SIGNAL [SECONDS]]: asks the process to end, and kills its group if it does not.
halt() {
  local pid
  if is_running "$1"; then
    pid=$(cat "$1")
    kill "-${2:-TERM}" "$pid" 2>/dev/null || true
    kill -CONT "$pid" 2>/dev/null || true
    if ! await "${3:-30}" has_ended "$1"; then
      say "Process $pid did not stop in time; killing it."
      kill -KILL -- "-$pid" 2>/dev/null || true
      await 10 has_ended "$1"
    fi
  fi
  rm -f "$1" "$1.started"
}

# try_lock PATH: the lock is a symbolic link that names its owner, so a dead owner's is taken over.
try_lock() {
  local owner
  if owner=$(readlink "$1"); then
    [ "$(started_at "${owner%% *}")" != "${owner#* }" ] || return 1
    [ "$(readlink "$1")" != "$owner" ] || rm -f "$1"
  fi
  ln -sn "$$ $(started_at $$)" "$1" 2>/dev/null
}

# lock PATH [MESSAGE]: waits for the lock, saying MESSAGE if someone holds it.
lock() {
  [ -w "$(dirname "$1")" ] || die "Cannot write to $(dirname "$1")."
  try_lock "$1" && return
  [ $# = 1 ] || say "$2"
  await 1800 try_lock "$1" || die "Gave up waiting for $1."
}

unlock() { rm -f "$1"; }
