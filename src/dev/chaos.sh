#!/usr/bin/env bash
# ./warren chaos: sends numbered messages through private services while it breaks them, and accounts for each.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

# Holds a build of its own, and the last run's logs.
CHAOS=$WARREN_HOME/chaos
BUILT=$CHAOS/build
seed=$((16#$(random_hex 3))) messages=100000 faults=30 nodes=3 kinds=() soak=0 faketime='' fault_option=''

usage() {
  cat <<'END'
Usage: ./warren chaos [OPTIONS]

  --seed N        Decides the messages and the faults (default: a new one, which is printed).
  --messages N    How many to send, up to 2000000 (default: 100000).
  --faults N      How many to inject, up to 1000 (default: 30). From 19 on, every kind is among them.
  --nodes N       RabbitMQ nodes: 1, 3 or 5 (default: 3).
  --only A,B      Only these kinds of fault, such as kill-leader,cut-database.
  --soak MINUTES  In place of faults: a steady load on one node, for 2 to 240 minutes.

Ends with 0 if every message is accounted for, each recovery took at most 15 s, and a soak's figures are flat.
docs/guarantees.md has the method.
END
}

usage_error() {
  say "$*"
  usage >&2
  exit 2
}

# number OPTION VALUE LEAST MOST
number() {
  if ! [[ $2 =~ ^[0-9]{1,18}$ ]] || ((10#$2 < $3 || 10#$2 > $4)); then
    usage_error "$1 takes a whole number from $3 to $4, not '$2'."
  fi
  echo $((10#$2))
}

build_with_tests() {
  local sources=(pom.xml .mvn liberty src/main src/test src/dev) sum
  sum=$(checksum_of "${sources[@]}")
  [ "$(cat "$BUILT/sources.sum" 2>/dev/null)" != "$sum" ] || return 0
  rm -rf "$BUILT"
  mkdir -p "$BUILT"
  tar -C "$ROOT" -cf - "${sources[@]}" | tar -C "$BUILT" -xf -
  maven "$BUILT" -DskipTests pre-integration-test dependency:build-classpath -Dmdep.outputFile=target/classpath
  echo "$sum" >"$BUILT/sources.sum"
}

# Sets faketime to the library that gives a process a clock of its own.
find_faketime() {
  for faketime in {,"$WARREN_TOOLS/faketime"}/usr/{lib/*,lib64,lib,local/lib}/faketime/libfaketime.so.1; do
    [ ! -f "$faketime" ] || return 0
  done
  faketime=''
  return 1
}

copy_logs() {
  local log name
  for log in "$SCRATCH"/*/log "$BUILT"/target/servers/*/console.log; do
    name=${log%/*}
    [ ! -f "$log" ] || cp "$log" "$CHAOS/logs/${name##*/}.log"
  done
  say "The logs are in $CHAOS/logs."
}

while [ $# -gt 0 ]; do
  case $1 in
    -h | --help) usage && exit ;;
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    --seed) seed=$(number "$1" "${2:-}" 0 999999999999999999) ;;
    --messages) messages=$(number "$1" "${2:-}" 1 2000000) ;;
    --faults) faults=$(number "$1" "${2:-}" 0 1000) ;;
    --nodes)
      nodes=${2:-}
      [[ $nodes = [135] ]] || usage_error "--nodes takes 1, 3 or 5, not '$nodes'."
      ;;
    --only)
      IFS=', ' read -ra kinds <<<"${2:-}"
      [ ${#kinds[@]} -gt 0 ] || usage_error "--only takes kinds of fault."
      ;;
    --soak) soak=$(number "$1" "${2:-}" 2 240) ;;
    *) usage_error "chaos has no option '$1'." ;;
  esac
  [[ $1 = --seed || $1 = --soak ]] || fault_option=$1
  shift 2
done
[[ $soak = 0 || -z $fault_option ]] || usage_error "--soak does not go with $fault_option."

unset_settings
need_jdk
try_lock "$WARREN_HOME/chaos.lock" || die "Another chaos run uses $WARREN_HOME. Wait for it, or set WARREN_HOME."
build_with_tests
interactive_step "$SERVICE" install rabbitmq "$SCRATCH/rabbitmq-1"
interactive_step "$SERVICE" install postgres "$SCRATCH/postgres-1"
if [ "$soak" = 0 ] && ! find_faketime && from_debs "$WARREN_TOOLS/faketime" libfaketime; then find_faketime || true; fi
rm -rf "$CHAOS/logs" "$BUILT/target/servers"
mkdir "$CHAOS/logs"
BEFORE_SERVICES_STOP=copy_logs
cd "$BUILT" || exit
step "$(jdk java)" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
  -cp "target/test-classes:target/classes:$(cat target/classpath)" dev.warren.chaos.Chaos \
  "$SCRATCH" "$seed" "$messages" "$faults" "$nodes" "$soak" "$faketime" ${kinds[@]+"${kinds[@]}"}
