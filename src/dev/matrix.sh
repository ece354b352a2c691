#!/usr/bin/env bash
# ./warren test --matrix: one scenario on each of the other versions and set-ups that docs/deploy.md lists.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

NEWEST_JDK=25
ALL=(hibernate jdk postgres-oldest postgres-newest pgbouncer broker-permissions broker-certificate)

usage() {
  echo "Usage: ./warren test --matrix [VARIANT...] [-DMAVEN_PROPERTY...]"
  echo "Runs all the variants if none is named: ${ALL[*]}"
}

# The tests get their PostgreSQL themselves, through src/dev/service.
prepare_variant() {
  local prefix
  case $1 in
    hibernate)
      export WARREN_TEST_HIBERNATE=$SCRATCH/hibernate
      step mvn -B -q -f src/dev/matrix/pom.xml dependency:copy-dependencies -DoutputDirectory="$WARREN_TEST_HIBERNATE"
      ;;
    jdk)
      prefix=$WARREN_TOOLS/jdk-$NEWEST_JDK
      is_installed "$prefix" || from_conda "$prefix" "openjdk=$NEWEST_JDK" || cannot_get "JDK $NEWEST_JDK"
      export WARREN_TEST_JAVA_HOME=$prefix/lib/jvm WARREN_TEST_JAVA_VERSION=$NEWEST_JDK
      ;;
    pgbouncer)
      prefix=$WARREN_TOOLS/pgbouncer
      if ! WARREN_TEST_PGBOUNCER=$(command -v pgbouncer); then
        is_installed "$prefix" || from_debs "$prefix" pgbouncer || die "Install PgBouncer, and try again."
        use_deb_libraries "$prefix"
        WARREN_TEST_PGBOUNCER=$prefix/usr/sbin/pgbouncer
      fi
      export WARREN_TEST_PGBOUNCER
      ;;
  esac
}

variants=() properties=()
for word in "$@"; do
  case $word in
    -h | --help) usage && exit ;;
    -D*) properties+=("$word") ;;
    *)
      [[ " ${ALL[*]} " = *" $word "* ]] || { say "There is no variant '$word'." && usage >&2 && exit 2; }
      variants+=("$word")
      ;;
  esac
done
[ ${#variants[@]} -gt 0 ] || variants=("${ALL[@]}")

cd "$ROOT"
unset_settings
need_maven
need openssl
lock_target
classes=''
for variant in "${variants[@]}"; do
  prepare_variant "$variant"
  # broker-permissions is BrokerPermissionsVariant.
  classes+=$(awk -F - '{ for (i = 1; i <= NF; i++) printf "%s", toupper(substr($i, 1, 1)) substr($i, 2) }' <<<"$variant")Variant,
done

launch_services "$SCRATCH" rabbitmq postgres
await_test_services
step mvn -B -Dquick verify -Dtest=none -Dsurefire.failIfNoSpecifiedTests=false -Dit.test="$classes" \
  ${properties[@]+"${properties[@]}"}
