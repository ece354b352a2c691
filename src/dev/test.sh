#!/usr/bin/env bash
# ./warren test: every check, against a RabbitMQ and a PostgreSQL that are thrown away afterwards.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

keep_logs() {
  local kind
  mkdir -p target/service-logs
  for kind in rabbitmq postgres; do
    [ ! -f "$SCRATCH/$kind/log" ] || cp "$SCRATCH/$kind/log" "target/service-logs/$kind.log"
  done
}

cd "$ROOT" || exit
forget_settings
need_maven
need shellcheck
need openssl
need_pika
need_browser

say "Checking the shell scripts."
step shellcheck --external-sources --check-sourced warren .ci/run src/dev/service src/dev/*.sh

BEFORE_SERVICES_STOP=keep_logs
launch_services "$SCRATCH" rabbitmq postgres
await_services "$SCRATCH" rabbitmq postgres
export WARREN_TEST_BROKER_URI=${WARREN_BROKER_URI:?} WARREN_TEST_MANAGEMENT_URI=${WARREN_BROKER_MANAGEMENT_URI:?} \
  WARREN_TEST_DB_URL=${WARREN_DB_URL:?} WARREN_TEST_DB_USER=${WARREN_DB_USER:?} WARREN_TEST_DB_PASSWORD=${WARREN_DB_PASSWORD:?}
forget_settings

say "Testing against RabbitMQ $(cat "$SCRATCH/rabbitmq/version") and PostgreSQL $(cat "$SCRATCH/postgres/data/PG_VERSION")."
step mvn -B verify "$@"
