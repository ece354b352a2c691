# shellcheck shell=bash
# What run and dev print once Warren is ready.

# A generated password is shown. One from the environment is only referred to.
shown_password() {
  if [[ $GENERATED == *$1* ]]; then echo "${!1}"; else echo "\"\$$1\""; fi
}

shown_curl() { echo "curl -u admin:$(shown_password WARREN_ADMIN_PASSWORD) -H 'Content-Type: application/json'"; }

# print_access PARENT: how to reach the console, and the private services in PARENT.
print_access() {
  echo "  Console    $URL/console"
  echo "  Login      admin / $(shown_password WARREN_ADMIN_PASSWORD)"
  [ -z "$GENERATED" ] || echo "  Passwords  $(shown_path "$PASSWORDS")"
  if is_private mail; then echo "  Mail       $MAIL_INBOX_URL"; fi
  if is_private rabbitmq; then echo "  Broker     see $(shown_path "$1/rabbitmq/env")"; fi
}
