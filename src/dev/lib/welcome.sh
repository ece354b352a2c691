# shellcheck shell=bash
# What ./warren run prints once Warren is ready.

# A generated password is shown. One from the environment is only referred to.
shown_password() {
  if [[ $GENERATED == *$1* ]]; then echo "${!1}"; else echo "\"\$$1\""; fi
}

# A path for the user to paste: relative to their directory if it lies below it.
shown_path() { printf %q "${1/#"$PWD"\//./}"; }

print_welcome() {
  local post
  post="curl -u admin:$(shown_password WARREN_ADMIN_PASSWORD) -H 'Content-Type: application/json'"
  # Warnings from the start, which the log that follows would not show.
  is_following_log || grep -E '^\[(WARNING|ERROR)' "$SERVER/console.log" || true
  printf '\nWarren is ready. Ctrl-C stops it.\n\n'
  echo "  Console    $URL/console"
  echo "  Login      admin / $(shown_password WARREN_ADMIN_PASSWORD)"
  [ -z "$GENERATED" ] || echo "  Passwords  $(shown_path "$PASSWORDS")"
  if is_private mail; then echo "  Mail       $MAIL_INBOX_URL"; fi
  if is_private rabbitmq; then echo "  Broker     see $(shown_path "$WARREN_HOME/rabbitmq/env")"; fi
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
