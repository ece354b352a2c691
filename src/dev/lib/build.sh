# shellcheck shell=bash
# Builds Warren and lays out a Liberty server for it. Maven works on a copy of the sources, so the
# result has no leftovers of earlier builds, and nothing that happens in target/ can disturb it.

SOURCES=(pom.xml .mvn liberty src/main)

checksum_of() { (cd "$ROOT" && find "$@" -type f -exec cksum {} + | LC_ALL=C sort | cksum); }

# maven COPY ARGS...: runs Maven on a copy of the sources, without format and lint checks.
maven() {
  local log=$WARREN_HOME/build.log
  need_maven
  # Two Mavens that download at once can spoil the local repository.
  lock "$USER_LOCKS-build" "Waiting for another build."
  say "Building Warren; the log is $log. The first build downloads Open Liberty, and can take a few minutes."
  if ! step logged "$log" mvn -B -f "$1/pom.xml" -Dquick "${@:2}"; then
    { grep '^\[ERROR\]' "$log" || tail "$log"; } | sed -n 1,20p >&2
    die "The build failed; the whole log is $log."
  fi
  unlock "$USER_LOCKS-build"
}

# build DIR: leaves warren.war, warren-lib.jar, postgresql.jar and Liberty (wlp/) in DIR, and does
# only what the changes since the last build there call for.
build() {
  need_jdk
  [ "$(cat "$1/sources.sum" 2>/dev/null)" = "$(checksum_of "${SOURCES[@]}")" ] || rebuild "$1" package
}

# rebuild DIR PHASE
rebuild() {
  local dir=$1 copy=$SCRATCH/build goals=("$2") sources pom
  sources=$(checksum_of "${SOURCES[@]}")
  pom=$(checksum_of pom.xml)
  # On its way to install, Maven creates the server anyway.
  [ "$2" = install ] || [ "$(cat "$dir/pom.sum" 2>/dev/null)" = "$pom" ] || goals+=(liberty:create)
  mkdir -p "$dir" "$copy"
  tar -C "$ROOT" -cf - "${SOURCES[@]}" | tar -C "$copy" -xf -
  maven "$copy" -Dmaven.test.skip "${goals[@]}"
  rm -rf "$dir/sources.sum" "$dir"/output/warren/{workarea,expanded}
  mv -f "$copy/target/warren.war" "$copy/target/warren-lib.jar" "$dir/"
  if [ -d "$copy/target/liberty/wlp" ]; then
    rm -rf "$dir/pom.sum" "$dir/wlp"
    mv -f "$copy/target/liberty/wlp/usr/servers/warren/jdbc/postgresql.jar" "$dir/"
    rm -rf "$copy/target/liberty/wlp/usr/servers"
    mv "$copy/target/liberty/wlp" "$dir/"
    echo "$pom" >"$dir/pom.sum"
  fi
  echo "$sources" >"$dir/sources.sum"
  rm -rf "$copy"
}

# Changes with the sources, with what chooses Maven's local repository, and with the files that were
# installed there, which another checkout may have replaced.
library_state() {
  local file
  checksum_of "${SOURCES[@]}"
  cksum <<<"$HOME ${MAVEN_OPTS:-} ${MAVEN_ARGS:-}"
  cksum ~/.m2/settings.xml ~/.mavenrc 2>/dev/null || true
  while IFS= read -r file; do cksum "$file" 2>&1 || true; done <"$WARREN_HOME/library.files"
}

is_library_installed() {
  [ -s "$WARREN_HOME/library.files" ] && [ "$(library_state)" = "$(cat "$WARREN_HOME/library.sum" 2>/dev/null)" ]
}

# Puts this checkout's artifacts in the user's Maven repository, unless they are there.
install_library() {
  local lock=$WARREN_HOME/run.lock
  need_maven
  if is_library_installed; then return; fi
  rm -f "$WARREN_HOME/library.sum"
  # The same build serves the home's server, unless that is running.
  if [ "$(lock_owner "$lock")" = $$ ]; then
    rebuild "$WARREN_HOME/server" install
  elif has_ended "$WARREN_HOME/server/pid" && try_lock "$lock"; then
    rebuild "$WARREN_HOME/server" install
    unlock "$lock"
  else
    rebuild "$SCRATCH/server" install
  fi
  sed -n 's/^.*INFO.* Installing .* to \(\/.*\)/\1/p' "$WARREN_HOME/build.log" >"$WARREN_HOME/library.files"
  library_state >"$WARREN_HOME/library.sum"
}

# Waits until no other command uses this checkout's target/.
lock_target() {
  lock "$USER_LOCKS-target-$(cksum <<<"$(cd "$ROOT" && pwd -P)" | cut -d ' ' -f 1)" \
    "Waiting for another command that uses $ROOT/target."
}

# What check and test start with.
prepare_checks() {
  cd "$ROOT" || exit
  unset_settings
  need_maven
  need shellcheck
  lock_target
  # The lint is part of compiling, and Maven does not compile again what it has compiled with -Dquick.
  rm -rf target/classes target/test-classes
}

check_scripts() {
  say "Checking the shell scripts."
  step shellcheck --external-sources --check-sourced warren .ci/run src/dev/service src/dev/*.sh
}

# create_server DIR: makes server "warren" afresh from what build left in DIR, for DIR/wlp/bin/server.
# What the server writes (logs, keys, its transaction log) is kept apart, in DIR/output.
create_server() {
  local folder=$1/usr/servers/warren
  rm -rf "$folder"
  mkdir -p "$folder/apps" "$folder/jdbc"
  cp -R "$ROOT/liberty/." "$folder/"
  cp -p "$1/warren.war" "$folder/apps/"
  cp -p "$1/postgresql.jar" "$folder/jdbc/"
  export WLP_USER_DIR=$1/usr WLP_OUTPUT_DIR=$1/output
}
