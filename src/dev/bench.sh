#!/usr/bin/env bash
# ./warren bench: Warren and its peers on the same work, with services that are thrown away afterwards.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

SERVER=$WARREN_HOME/bench
BENCH=$ROOT/src/bench
BUILT=$SERVER/driver

# is_built NAME PATH...: whether the last build of that name was of these sources.
is_built() { [ "$(cat "$SERVER/$1.sum" 2>/dev/null)" = "$(checksum_of "${@:2}")" ]; }

# maven_in FOLDER ARGS...
maven_in() {
  local log=$WARREN_HOME/bench-build.log
  need_maven
  lock "$USER_LOCKS-build" "Waiting for another build."
  say "Building ${1#"$ROOT/"}; the log is $log."
  step logged "$log" mvn -B -f "$1/pom.xml" -Dbench.target="$BUILT" "${@:2}" ||
    die "The build failed:"$'\n'"$(grep -m 20 '^\[ERROR\]' "$log")"
  unlock "$USER_LOCKS-build"
}

build_driver() {
  # The handlers are compiled against Warren's API, which is the top package.
  local sources=(src/bench/pom.xml src/bench/src "$ROOT"/src/main/java/dev/warren/*.java)
  if is_built driver "${sources[@]}" && [ -d "$BUILT/classes" ]; then return; fi
  build "$SERVER"
  rm -rf "$SERVER/driver.sum" "$BUILT/classes"
  maven_in "$BENCH" -Dwarren.lib="$SERVER/warren-lib.jar" compile dependency:build-classpath{,@compile}
  checksum_of "${sources[@]}" >"$SERVER/driver.sum"
}

build_quarkus() {
  local code=src/bench/src/main/java/dev/warren/bench
  local sources=(src/bench/quarkus "$code"/{quarkus,orders/Order.java,peers/Commands.java})
  if is_built quarkus "${sources[@]}" && [ -d "$BUILT/quarkus" ]; then return; fi
  rm -rf "$SERVER/quarkus.sum" "$BUILT/quarkus"
  maven_in "$BENCH/quarkus" resources:resources quarkus:build
  checksum_of "${sources[@]}" >"$SERVER/quarkus.sum"
}

sql() { "$SERVICE" sql "$SCRATCH/postgres" --quiet --tuples-only --no-align "$@"; }

# PostgreSQL does not start with a library that it lacks, so it is asked first.
count_statements() {
  [ -n "$(sql -c "select 1 from pg_available_extensions where name = 'pg_stat_statements'")" ] || return 0
  printf '%s\n' "shared_preload_libraries = 'pg_stat_statements'" 'pg_stat_statements.track = all' \
    'pg_stat_statements.track_planning = on' >>"$SCRATCH/postgres/extra.conf"
  step "$SERVICE" stop postgres "$SCRATCH/postgres"
  await_services "$SCRATCH" postgres
  sql -c 'create extension pg_stat_statements'
}

# The driver shares the cores with what it measures, so it spends little on compiling and collecting.
driver() {
  step "$(jdk java)" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g \
    -cp "$BUILT/classes:$(cat "$BUILT/runtime.classpath")" \
    -Dbench.root="$ROOT" -Dbench.scratch="$SCRATCH" -Dbench.server="$SERVER" "$@"
}

try_lock "$USER_LOCKS-bench" || die "A benchmark already runs (process $(lock_owner "$USER_LOCKS-bench"))."
unset_settings
need_jdk
build_driver
driver dev.warren.bench.Options "$@"
case " $* " in *' --help '*) exit ;; esac

private_dir "$SCRATCH/postgres"
printf '%s\n' 'track_commit_timestamp = on' 'max_connections = 300' >"$SCRATCH/postgres/extra.conf"
launch_services "$SCRATCH" rabbitmq postgres
build "$SERVER"
if grep -qx QUARKUS "$SCRATCH/products"; then build_quarkus; fi
create_server "$SERVER"
await_services "$SCRATCH" rabbitmq postgres
case " $* " in *' --profile '*) count_statements ;; esac
sql <"$BENCH/tables.sql"
WARREN_ADMIN_PASSWORD=$(random_hex 12)
WARREN_PUBLISHER_PASSWORD=$(random_hex 12)
export WARREN_ADMIN_PASSWORD WARREN_PUBLISHER_PASSWORD
driver dev.warren.bench.Bench "$@"
