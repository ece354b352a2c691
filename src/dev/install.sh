#!/usr/bin/env bash
# ./warren install: the library, the client and the test kit, in the user's Maven repository.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

[ $# = 0 ] || die "install takes no arguments."
install_library
say "Your Maven repository has the library of this checkout."
