#!/usr/bin/env bash
# ./warren test: every check, against a RabbitMQ and a PostgreSQL that are thrown away afterwards.
[ "${1:-}" != --matrix ] || exec "$(dirname "${BASH_SOURCE[0]}")/matrix.sh" "${@:2}"
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

copy_logs() {
  local kind
  mkdir -p target/service-logs
  for kind in rabbitmq postgres; do
    [ ! -f "$SCRATCH/$kind/log" ] || cp "$SCRATCH/$kind/log" "target/service-logs/$kind.log"
  done
}

prepare_checks
need openssl
need_pika
need_browser

BEFORE_SERVICES_STOP=copy_logs
# The tests that crash a database start one of their own.
private_dir "$SCRATCH/postgres"
printf '%s\n' 'fsync = off' 'max_connections = 500' >"$SCRATCH/postgres/extra.conf"
launch_services "$SCRATCH" rabbitmq postgres
check_scripts
await_test_services

say "Testing against RabbitMQ $(cat "$SCRATCH/rabbitmq/version") and PostgreSQL $(cat "$SCRATCH/postgres/data/PG_VERSION")."
step mvn -B verify "$@"

if [ $# = 0 ]; then
  say "Checking the benchmark's source."
  step mvn -B -f src/bench/pom.xml -Pchecks -Dbench.target="$SCRATCH/bench" compile
fi
