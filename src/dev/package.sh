#!/usr/bin/env bash
# ./warren package: the WAR, the library, and a minified Liberty server that has never run.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

BUILT=$SCRATCH/package
ZIP=$BUILT/warren-server.zip

# Prints the files of an unpacked server that are keys, are left by a run, or spell out a password.
# A password that only refers to a variable starts with a dollar sign.
find_secrets() {
  find wlp -type f \( -name '*.p12' -o -name '*.pfx' -o -name '*.jks' -o -name '*.keys' -o -name '*.key' \
    -o -path 'wlp/usr/*/tranlog/*' -o -path 'wlp/usr/*/logs/*' \)
  grep -rIliE -e 'PRIVATE KEY-----' -e '(password|secret) *= *["'\'']?[^$"'\'' ]' -e '://[^/ :]+:[^$/ @][^/ @]*@' \
    -e 'name="[^"]*(password|secret)" +(default)?value="[^$"]' wlp/usr || true
}

check_for_secrets() {
  local found
  mkdir "$SCRATCH/unpacked"
  cd "$SCRATCH/unpacked" || exit
  "$(jdk jar)" xf "$ZIP"
  [ -f wlp/usr/servers/warren/apps/warren.war ] || die "The server package lacks warren.war."
  found=$(find_secrets)
  [ -z "$found" ] || die "Nothing was packaged, as these files would put a key or a password in the server:"$'\n'"$found"
}

[ $# = 0 ] || die "package takes no arguments."
unset_settings
rm -f "$ROOT/target/warren-server.zip"
build "$BUILT"
create_server "$BUILT"
say "Packaging the server with only the Liberty features that it uses."
if ! step logged "$BUILT/package.log" "$BUILT/wlp/bin/server" package warren --include=minify --archive="$ZIP"; then
  cat "$BUILT/package.log" >&2
  die "Liberty could not package the server."
fi
check_for_secrets
chmod a+r "$ZIP"
lock_target
mkdir -p "$ROOT/target"
for file in warren.war warren-lib.jar warren-server.zip; do
  mv -f "$BUILT/$file" "$ROOT/target/"
  echo "$ROOT/target/$file"
done
