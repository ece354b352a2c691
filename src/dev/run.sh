#!/usr/bin/env bash
# ./warren run: Warren in the foreground, with a private service for each that the environment lacks.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"
. "$ROOT/src/dev/lib/server.sh"
. "$ROOT/src/dev/lib/welcome.sh"

DEMO=$ROOT/src/dev/demo

is_demo() { [ "$WARREN_CONFIG" -ef "$DEMO/warren.properties" ]; }

print_welcome() {
  local post
  post=$(shown_curl)
  # Warnings from the start, which the log that follows would not show.
  is_following_log || grep -E '^\[(WARNING|ERROR)' "$SERVER/console.log" || true
  printf '\nWarren is ready. Ctrl-C stops it.\n\n'
  print_access "$WARREN_HOME"
  echo
  if ! is_demo; then
    printf 'List the queues:\n  %s\n\n' "${post% -H *} $URL/api/queues"
    return
  fi
  echo "Post an order:"
  echo "  $post -d '{\"order_id\": 1001, \"customer\": \"Ada\", \"amount_cents\": 4200}' $URL/api/queues/orders/messages"
  if is_private postgres; then
    echo "See its row:"
    echo "  $(shown_path "$SERVICE") sql $(shown_path "$WARREN_HOME/postgres") -c 'select * from orders'"
  else
    echo "It is stored once your database has the table in $(shown_path "$DEMO/orders.sql")."
  fi
  echo "Post a mail:"
  echo "  $post -d '{\"to\": \"ada@example.com\", \"subject\": \"Hello\", \"text\": \"Sent through Warren.\"}' $URL/api/queues/email/messages"
  echo
}

[ $# = 0 ] || die "run takes no arguments; it is set up through the environment. See ./warren help."
lock_home
BEFORE_SERVICES_STOP=stop_server
# A launcher that was killed outright has left its server behind.
stop_server

WARREN_CONFIG=${WARREN_CONFIG:-$DEMO/warren.properties}
check_settings_file
choose_services
choose_passwords
check_port WARREN_HTTP_PORT
check_port WARREN_HTTPS_PORT
need curl
for kind in $PRIVATE; do launch_services "$WARREN_HOME" "$kind"; done
build "$SERVER"
for kind in $PRIVATE; do await_services "$WARREN_HOME" "$kind"; done
if is_demo && is_private postgres; then
  "$SERVICE" sql "$WARREN_HOME/postgres" --quiet <"$DEMO/orders.sql"
fi
choose_address
say "Starting Warren."
launch_server
await_server
print_welcome
is_following_log || follow_log $(($(wc -l <"$SERVER/console.log") + 1))
wait "$SERVER_PID" || report_failure
