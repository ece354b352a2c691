#!/usr/bin/env bash
# ./warren dev DIR: an application in Liberty's dev mode with the console beside it, or its tests, on private services.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"
. "$ROOT/src/dev/lib/server.sh"
. "$ROOT/src/dev/lib/project.sh"
. "$ROOT/src/dev/lib/welcome.sh"

USAGE='Usage: ./warren dev DIR [--test] [-DPROPERTY=VALUE...] [-PPROFILE...]'
PROJECT_SERVER_DIR=target/liberty/wlp/usr/servers
PROJECT='' TEST=false APP_PID='' MAVEN_OPTIONS=(-B)

read_arguments() {
  local argument
  for argument in "$@"; do
    case $argument in
      --test) TEST=true ;;
      -[DP]?*) MAVEN_OPTIONS+=("$argument") ;;
      -* | '') die "$USAGE" ;;
      *)
        [ -z "$PROJECT" ] || die "$USAGE. Put a folder with a space in quotes."
        PROJECT=$(absolute "$argument")
        ;;
    esac
  done
  [ -n "$PROJECT" ] || die "$USAGE"
  [ -f "$PROJECT/pom.xml" ] || die "$PROJECT has no pom.xml. ./warren new DIR writes an application."
  PROJECT=$(cd "$PROJECT" && pwd -P)
  [ ! "$PROJECT" -ef "$ROOT" ] || die "That is Warren itself, which ./warren run starts. Name your application's folder."
}

# start_services PARENT: the build runs while they start.
start_services() {
  local kind
  choose_services
  for kind in $PRIVATE; do launch_services "$1" "$kind"; done
  install_library
  for kind in $PRIVATE; do await_services "$1" "$kind"; done
  point_at_services
}

project_maven() {
  cd "$PROJECT" || exit
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" exec mvn "${MAVEN_OPTIONS[@]}" "$@"
}

# The pipe never ends. At the end of its input, dev mode would run every test after every change.
dev_mode() { project_maven liberty:dev <>"$SCRATCH/keys"; }

stop_application() {
  # Liberty may outlive Maven, so this launcher's own group is ended even if Maven is gone.
  if is_running "$STATE/pid"; then APP_PID=$(cat "$STATE/pid"); fi
  if [ -n "$APP_PID" ]; then
    say "Stopping the application."
    end_group "$APP_PID"
  fi
  APP_PID=''
  stop_process "$STATE/tail.pid"
}

stop_both() {
  stop_process "$SCRATCH/keys.pid"
  stop_application
  stop_server
}

# Liberty starts a server for the tests in a process group of its own, which an interrupted Maven leaves running.
stop_test_server() {
  local file pid
  for file in "$PROJECT/$PROJECT_SERVER_DIR"/.pid/*.pid; do
    pid=$(cat "$file" 2>/dev/null) || continue
    if [ "$file" -nt "$SCRATCH/began" ] && started_at "$pid" >/dev/null; then
      write_pid_file "$pid" "$SCRATCH/test-server.pid"
      stop_process "$SCRATCH/test-server.pid"
    fi
  done
}

run_tests() {
  unset_settings
  export WARREN_ERRORS_LOG=full
  start_services "$SCRATCH"
  choose_application_port "$SCRATCH/port"
  touch "$SCRATCH/began"
  BEFORE_SERVICES_STOP=stop_test_server
  step project_maven verify || die "The tests failed. The server's logs are under $PROJECT/$PROJECT_SERVER_DIR."
  say "The tests passed."
}

is_in_dev_mode() { has_ended "$STATE/pid" || grep -aq 'Liberty is running in dev mode' "$STATE/log"; }

is_application_ready() {
  [[ $(curl --silent --fail --noproxy '*' --max-time 2 "http://127.0.0.1:$APP_PORT/health/ready") == *warren-ready* ]]
}

# CWWKZ0002E, 4E and 12I are Liberty's for an application that did not start.
is_application_ready_or_failed() {
  has_ended "$STATE/pid" || grep -aqE 'CWWKZ00(02E|04E|12I)|COMPILATION ERROR' "$STATE/log" || is_application_ready
}

print_welcome() {
  if is_application_ready; then
    printf '\nWarren is ready. A saved change is live in seconds. Ctrl-C stops it.\n\n'
  else
    printf '\nThe application is not ready. It starts again when you save a change. Ctrl-C stops it.\n'
    printf 'If the cause is not above, see logs/messages.log under %s.\n\n' "$(shown_path "$PROJECT/$PROJECT_SERVER_DIR")"
  fi
  echo "  Your app   http://127.0.0.1:$APP_PORT/"
  print_access "$STATE"
  if is_private postgres; then echo "  SQL        $(shown_path "$SERVICE") sql $(shown_path "$STATE/postgres")"; fi
  echo "  Data       $(shown_path "$STATE") (delete it to start afresh)"
  if grep -rqs 'record NewOrder(' "$PROJECT/src/main/java"; then
    printf '\nPost an order:\n  %s\n\n' \
      "$(shown_curl) -H 'Prefer: wait=10' -d '{\"orderId\": 1, \"amountCents\": 1250}' $URL/api/queues/orders/messages"
  else
    printf '\nPost a message:\n  %s\n\n' "$(shown_curl) -d '{}' $URL/api/queues/QUEUE/messages"
  fi
}

# Dev mode's keys, such as Enter to run the tests. In the background, reading fails and must not suspend the launcher.
forward_keys() {
  [ -t 0 ] || return 0
  (trap '' TTIN && exec cat 1<>"$SCRATCH/keys" 2>/dev/null) <&0 &
  write_pid_file $! "$SCRATCH/keys.pid"
}

run_dev_mode() {
  local name
  lock_home
  BEFORE_SERVICES_STOP=stop_both
  stop_server
  [ -z "${WARREN_CONFIG:-}" ] || check_settings_file
  choose_passwords
  check_port WARREN_HTTP_PORT
  check_port WARREN_HTTPS_PORT
  need curl
  private_dir "$STATE"
  start_services "$STATE"
  build "$SERVER"
  choose_application_port "$STATE/port"
  choose_address

  mkfifo "$SCRATCH/keys"
  WARREN_ERRORS_LOG=${WARREN_ERRORS_LOG:-full} MP_CONFIG_PROFILE=${MP_CONFIG_PROFILE:-dev} \
    spawn "$STATE/pid" "$STATE/log" dev_mode
  APP_PID=$!
  tail -n +1 -f "$STATE/log" &
  write_pid_file $! "$STATE/tail.pid"
  # These settings are the application's. The console has no queues of its own.
  for name in WARREN_CONFIG WARREN_DATASOURCE WARREN_MIGRATIONS ${!WARREN_QUEUE_@}; do unset "$name"; done
  launch_server
  await_server
  until is_in_dev_mode; do sleep 0.2; done
  await 30 is_application_ready_or_failed || true
  if is_running "$STATE/pid"; then print_welcome; fi
  forward_keys
  while is_running "$STATE/pid" && is_running "$SERVER/pid"; do sleep 0.5; done
  is_running "$SERVER/pid" || report_failure
  wait "$APP_PID" || die "Dev mode ended with an error; its log is $STATE/log."
}

read_arguments "$@"
read_configuration
ID=$(project_name "$PROJECT")-$(cksum <<<"$PROJECT" | cut -d ' ' -f 1)
STATE=$WARREN_HOME/dev/$ID
try_lock "$USER_LOCKS-dev-$ID" ||
  die "./warren dev already uses $PROJECT (process $(lock_owner "$USER_LOCKS-dev-$ID")). Stop it, or press Enter there to run the tests."
# A launcher that was killed outright has left the application behind.
stop_application
# These servers run too briefly to gain from the optimising compiler.
export JVM_ARGS="-XX:TieredStopAtLevel=1 ${JVM_ARGS:-}"
if $TEST; then run_tests; else run_dev_mode; fi
