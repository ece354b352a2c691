# shellcheck shell=bash
# Background processes and locks. A process is known by its id and its start time, as ids are reused.

STEP=''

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

# write_pid_file PID PID_FILE
write_pid_file() {
  echo "$1" >"$2"
  started_at "$1" >"$2.started" || true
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
  set -m
  "$@" </dev/null >>"$log" 2>&1 &
  set +m
  write_pid_file $! "$pid_file"
}

# step COMMAND...: runs a long command so that end_step can stop it, with its children. The shell
# would put off a signal's trap until a command in the foreground had ended.
step() {
  set -m
  "$@" </dev/null &
  STEP=$!
  set +m
  finish_step
}

# logged LOG COMMAND...: for step. Redirecting step itself would also hide what a signal's trap says.
logged() { "${@:2}" >"$1" 2>&1; }

# Like step, for a command that may ask on the terminal. It has to stop its own children.
interactive_step() {
  "$@" <&0 &
  STEP=$!
  finish_step
}

finish_step() {
  local status=0
  wait "$STEP" || status=$?
  STEP=''
  return "$status"
}

group_has_ended() { ! kill -0 -- "-$1" 2>/dev/null; }

# end_group PID: asks the process and its children to end, and kills those that do not.
end_group() {
  kill -TERM -- "-$1" 2>/dev/null || kill -TERM "$1" 2>/dev/null || true
  await 30 group_has_ended "$1" || kill -KILL -- "-$1" 2>/dev/null || true
}

end_step() {
  [ -n "$STEP" ] || return 0
  end_group "$STEP"
  finish_step 2>/dev/null || true
}

# on_exit FUNCTION: calls it however the script ends.
on_exit() {
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 141' PIPE
  trap 'exit 143' TERM
  # shellcheck disable=SC2064 # The function's name is wanted now.
  trap "trap '' HUP INT PIPE TERM; set +e; $1" EXIT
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

# stop_process PID_FILE [SIGNAL [SECONDS]]: asks the process to end, and kills its group if it does not.
stop_process() {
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

lock_owner() { readlink "$1" | cut -d ' ' -f 1; }
