#!/usr/bin/env bash
# ./warren bench: Warren and its peers on the same work, with services that are thrown away afterwards.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

SERVER=$WARREN_HOME/bench
BENCH=$ROOT/src/bench
CLASSES=$BENCH/target/classes

build_benchmark() {
  local log=$WARREN_HOME/bench-build.log
  lock "$USER_LOCKS-build" "Waiting for another build."
  say "Building the benchmark; the log is $log."
  step mvn -B -f "$BENCH/pom.xml" -Dwarren.lib="$SERVER/warren-lib.jar" compile dependency:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile="$SCRATCH/classpath" >"$log" 2>&1 ||
    die "The build failed:"$'\n'"$(grep -m 20 '^\[ERROR\]' "$log")"
  unlock "$USER_LOCKS-build"
}

add_handlers_to_war() {
  local package=dev/warren/bench/orders
  mkdir -p "$SCRATCH/war/WEB-INF/classes/$package"
  cp "$CLASSES/$package"/*.class "$SCRATCH/war/WEB-INF/classes/$package/"
  "$(jdk jar)" --update --file "$WLP_USER_DIR/servers/warren/apps/warren.war" -C "$SCRATCH/war" WEB-INF
}

sql() { "$SERVICE" sql "$SCRATCH/postgres" --quiet --tuples-only --no-align "$@"; }

# PostgreSQL does not start with a library that it lacks, so it is asked first.
count_statements() {
  [ -n "$(sql -c "select 1 from pg_available_extensions where name = 'pg_stat_statements'")" ] || return 0
  printf '%s\n' "shared_preload_libraries = 'pg_stat_statements'" 'pg_stat_statements.track = all' \
    >>"$SCRATCH/postgres/extra.conf"
  step "$SERVICE" stop postgres "$SCRATCH/postgres"
  await_services "$SCRATCH" postgres
  sql -c 'create extension pg_stat_statements'
}

# The driver shares the cores with what it measures, so it spends little on compiling and collecting.
driver() {
  step "$(jdk java)" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g -cp "$CLASSES:$(cat "$SCRATCH/classpath")" \
    -Dbench.root="$ROOT" -Dbench.scratch="$SCRATCH" -Dbench.liberty="$SERVER/wlp" "$@"
}

try_lock "$USER_LOCKS-bench" || die "A benchmark already runs (process $(lock_owner "$USER_LOCKS-bench"))."
unset_settings
need_maven
build "$SERVER"
build_benchmark
driver dev.warren.bench.Options "$@"
case " $* " in *' --help '*) exit ;; esac

private_dir "$SCRATCH/postgres"
echo 'track_commit_timestamp = on' >"$SCRATCH/postgres/extra.conf"
launch_services "$SCRATCH" rabbitmq postgres
create_server "$SERVER"
add_handlers_to_war
await_services "$SCRATCH" rabbitmq postgres
case " $* " in *' --profile '*) count_statements ;; esac
sql <"$BENCH/tables.sql"
WARREN_ADMIN_PASSWORD=$(random_hex 12)
WARREN_PUBLISHER_PASSWORD=$(random_hex 12)
export WARREN_ADMIN_PASSWORD WARREN_PUBLISHER_PASSWORD
driver dev.warren.bench.Bench "$@"
