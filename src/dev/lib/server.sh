# shellcheck shell=bash
# The stock server of a home, with its passwords, address and services. It is all of run, and the console of dev.

SERVER=$WARREN_HOME/server
PASSWORDS=$WARREN_HOME/passwords

lock_home() {
  try_lock "$WARREN_HOME/run.lock" ||
    die "Warren already runs from $WARREN_HOME (process $(lock_owner "$WARREN_HOME/run.lock")). Stop it, or set another WARREN_HOME."
}

# Exports WARREN_CONFIG as an absolute path.
check_settings_file() {
  WARREN_CONFIG=$(absolute "$WARREN_CONFIG")
  export WARREN_CONFIG
  if [ ! -f "$WARREN_CONFIG" ] || [ ! -r "$WARREN_CONFIG" ]; then
    die "WARREN_CONFIG is $WARREN_CONFIG, which is not a file that can be read."
  fi
}

choose_services() {
  PRIVATE=''
  [ -n "${WARREN_BROKER_URI:-}" ] || PRIVATE+=' rabbitmq'
  [ -n "${WARREN_DB_URL:-}" ] || PRIVATE+=' postgres'
  if [ -z "${WARREN_SMTP_HOST:-}" ]; then
    PRIVATE+=' mail'
    unset WARREN_SMTP_USER WARREN_SMTP_PASSWORD
  fi
}

is_private() { [[ $PRIVATE == *" $1"* ]]; }

# Generates the passwords that the environment lacks. GENERATED lists their variables.
choose_passwords() {
  local name
  GENERATED=''
  if [ ! -s "$PASSWORDS" ]; then
    for name in ADMIN VIEWER PUBLISHER; do
      echo "WARREN_${name}_PASSWORD=$(random_hex 12)"
    done | write_private "$PASSWORDS"
  fi
  for name in WARREN_{ADMIN,VIEWER,PUBLISHER}_PASSWORD; do
    if [ -z "${!name:-}" ]; then
      export "$name=$(sed -n "s/^$name=//p" "$PASSWORDS")"
      GENERATED+=" $name"
    fi
  done
}

check_port() {
  local name=$1 port=${!1:--1}
  [ "$port" != -1 ] || return 0
  if ! [[ $port =~ ^[1-9][0-9]{0,4}$ ]] || [ "$port" -gt 65535 ]; then
    die "$name is '$port'; it must be a port from 1 to 65535, or -1 for off."
  fi
  if is_listening "$port"; then die "$name is $port, which is in use."; fi
}

# The lock settles it between two homes that start at once, as Liberty binds its port late.
claim_port() { ! is_listening "$1" && try_lock "$USER_LOCKS-$1"; }

choose_address() {
  local host=${WARREN_HTTP_HOST:-127.0.0.1}
  case $host in
    '*' | 0.0.0.0 | ::) host=127.0.0.1 ;;
    *:*) host=[$host] ;;
  esac
  if [ -z "${WARREN_HTTP_PORT:-}" ]; then
    export WARREN_HTTP_PORT=9080
    if ! claim_port 9080; then
      WARREN_HTTP_PORT=$(saved_port "$SERVER/http.port")
      say "Port 9080 is in use, so Warren takes $WARREN_HTTP_PORT."
    fi
  fi
  URL=http://$host:$WARREN_HTTP_PORT
  if [ "$WARREN_HTTP_PORT" = -1 ]; then
    [ "${WARREN_HTTPS_PORT:--1}" != -1 ] || die "WARREN_HTTP_PORT is -1, so WARREN_HTTPS_PORT must be set."
    URL=https://$host:$WARREN_HTTPS_PORT
  fi
}

# CWWKO0221E is Liberty's "cannot bind", after which it would run on without a port.
cannot_listen() { grep -q CWWKO0221E "$SERVER/console.log"; }

is_ready_or_failed() {
  has_ended "$SERVER/pid" || cannot_listen ||
    curl --silent --fail --insecure --noproxy '*' --max-time 2 --output /dev/null "$URL/health/ready"
}

follow_log() {
  tail -n +"$1" -f "$SERVER/console.log" &
  write_pid_file $! "$SERVER/tail.pid"
}

is_following_log() { is_running "$SERVER/tail.pid"; }

# Ends the command after the server has ended by itself, or has no port.
report_failure() {
  local status=0
  if cannot_listen; then die "$(grep -m 1 CWWKO0221E "$SERVER/console.log")"; fi
  wait "$SERVER_PID" || status=$?
  if [ "$status" = 78 ]; then
    # The message runs up to Liberty's next line, which starts with a bracket.
    awk '/^\[/ && found { exit } sub(/.*Warren cannot start/, "Warren cannot start") { found = 1 } found' \
      "$SERVER/console.log" >&2
    exit 78
  fi
  is_following_log || tail -n 20 "$SERVER/console.log" >&2
  die "Warren ended with status $status; its logs are in $SERVER/output/warren/logs."
}

launch_server() {
  create_server "$SERVER"
  spawn "$SERVER/pid" "$SERVER/console.log" "$SERVER/wlp/bin/server" run warren
  SERVER_PID=$!
}

await_server() {
  if ! await 60 is_ready_or_failed; then
    say "Warren is not ready yet. It may be waiting for the broker or the database; its log follows."
    follow_log 1
    until is_ready_or_failed; do sleep 1; done
  fi
  if has_ended "$SERVER/pid" || cannot_listen; then report_failure; fi
}

stop_server() {
  if is_running "$SERVER/pid"; then say "Stopping Warren."; fi
  stop_process "$SERVER/pid" TERM 120
  stop_process "$SERVER/tail.pid"
}
