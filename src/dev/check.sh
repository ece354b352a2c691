#!/usr/bin/env bash
# ./warren check: format, lint and unit tests, which need no services.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

prepare_checks
check_scripts
step mvn -B test "$@"
