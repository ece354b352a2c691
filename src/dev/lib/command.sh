# shellcheck shell=bash
# What each of the launcher's commands starts with. However the command ends, its current step
# and every service that it or its children started are stopped, and SCRATCH is deleted.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
. "$ROOT/src/dev/lib/common.sh"
. "$ROOT/src/dev/lib/process.sh"
. "$ROOT/src/dev/lib/install.sh"
. "$ROOT/src/dev/lib/tools.sh"
. "$ROOT/src/dev/lib/build.sh"

# With no locale, as under cron or su, Java would turn other scripts in paths and variables into question marks.
case $(locale charmap 2>/dev/null) in ANSI_X3.4-1968 | '') export LC_ALL=C.UTF-8 ;; esac

SERVICE=$ROOT/src/dev/service
# The start of the names of locks that hold across homes.
USER_LOCKS=${TMPDIR:-/tmp}/warren-lock-$EUID

# launch_services PARENT KIND...: starts each in PARENT/KIND, without waiting for it.
launch_services() {
  local parent=$1 kind
  shift
  for kind in "$@"; do
    interactive_step "$SERVICE" install "$kind" "$parent/$kind"
    say "Starting a private $kind server in $parent/$kind."
    step "$SERVICE" start "$kind" "$parent/$kind" --no-wait
  done
}

# await_services PARENT KIND...: waits for each, and exports the variables that name it.
await_services() {
  local parent=$1 kind
  shift
  for kind in "$@"; do
    step "$SERVICE" start "$kind" "$parent/$kind"
    export_file "$parent/$kind/env"
  done
}

# Waits for the RabbitMQ and the PostgreSQL in SCRATCH, and names them to the tests.
await_test_services() {
  await_services "$SCRATCH" rabbitmq postgres
  export WARREN_TEST_BROKER_URI=${WARREN_BROKER_URI:?} WARREN_TEST_MANAGEMENT_URI=${WARREN_BROKER_MANAGEMENT_URI:?} \
    WARREN_TEST_DB_URL=${WARREN_DB_URL:?} WARREN_TEST_DB_USER=${WARREN_DB_USER:?} WARREN_TEST_DB_PASSWORD=${WARREN_DB_PASSWORD:?}
  unset_settings
}

# Keeps the caller's own Warren settings from reaching servers that a check starts.
unset_settings() {
  local name
  for name in ${!WARREN_@} ${!warren_@}; do
    case $name in
      WARREN_HOME | WARREN_TOOLS | WARREN_RABBITMQ | WARREN_TEST_*) ;;
      *) unset "$name" ;;
    esac
  done
}

# A command may name a function here, to be called before the services stop.
BEFORE_SERVICES_STOP=true

stop_everything() {
  local kind dir file
  end_step
  "$BEFORE_SERVICES_STOP"
  if [ -s "$LAUNCHER_SERVICES" ]; then
    say "Stopping the private services."
    sort -u "$LAUNCHER_SERVICES" | while read -r kind dir; do "$SERVICE" stop "$kind" "$dir"; done
  fi
  rm -rf "$SCRATCH"
  for file in "$USER_LOCKS"-* "$WARREN_HOME/run.lock"; do
    if [ "$(lock_owner "$file")" = $$ ]; then unlock "$file"; fi
  done
}

private_dir "$WARREN_HOME" || die "Cannot create $WARREN_HOME. Set WARREN_HOME to a folder that you can write to."
SCRATCH=$(mktemp -d "$WARREN_HOME/scratch.XXXXXX") || die "Cannot write to $WARREN_HOME. Set WARREN_HOME to another folder."
export LAUNCHER_SERVICES=$SCRATCH/services
on_exit stop_everything
