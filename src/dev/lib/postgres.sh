# shellcheck shell=bash
# A private PostgreSQL in DIR. It refuses to run as root, so root runs it as another user.

# as_postgres_user COMMAND...: replaces the shell with the command, so call it in a subshell.
as_postgres_user() {
  cd / || exit
  is_root || exec "$@"
  exec setpriv --reuid "$(postgres_user)" --regid "$(id -g "$(postgres_user)")" --clear-groups "$@"
}

postgres_user() { id -u postgres 2>/dev/null || id -u nobody; }

# with_data PROGRAM ARGS...: runs initdb or postgres on DIR/data. The other user may be unable to
# pass a directory above it, such as /root, so it is handed the data directory already open.
with_data() {
  if is_root; then
    exec 9<"$DIR/data"
    export PGDATA=/proc/self/fd/9
  else
    export PGDATA=$DIR/data
  fi
  as_postgres_user "$@"
}

# Sets BIN to a folder with version 14 or newer: the version of the data, if there is any.
find_postgres() {
  local version initdb wanted=''
  [ ! -s "$DIR/data/PG_VERSION" ] || wanted=$(cat "$DIR/data/PG_VERSION")
  local candidates=("$(command -v initdb || true)" /usr/{lib/postgresql/*,pgsql-*}/bin/initdb
    {/opt/homebrew,/usr/local}/opt/postgresql*/bin/initdb)
  if is_installed "$1"; then
    candidates+=("$1/bin/initdb" "$1"/usr/lib/postgresql/*/bin/initdb)
    use_deb_libraries "$1"
  fi
  for initdb in "${candidates[@]}"; do
    BIN=${initdb%/*}
    version=$(as_postgres_user "$BIN/postgres" --version 2>/dev/null) || continue
    version=${version#*) }
    version=${version%%[!0-9]*}
    if [ "$version" -ge 14 ] && [ "$version" = "${wanted:-$version}" ]; then return; fi
  done
  return 1
}

postgres_programs() {
  local prefix=$WARREN_TOOLS/postgresql
  mkdir -p "$WARREN_TOOLS"
  if is_root; then
    have setpriv || die "As root, PostgreSQL needs setpriv (util-linux). Or run this as an ordinary user."
    # Programs, unlike data, have to be where the other user can reach them by name.
    (as_postgres_user test -x "$WARREN_TOOLS") || prefix=/var/cache/warren/postgresql
  fi
  if [ -s "$DIR/version" ]; then
    prefix+=-$(cat "$DIR/version")
    BIN=$prefix/bin
    is_installed "$prefix" || from_conda "$prefix" "postgresql=${prefix##*-}" || cannot_get "PostgreSQL ${prefix##*-}"
    return
  fi
  find_postgres "$prefix" && return
  from_conda "$prefix" postgresql || from_debs "$prefix" postgresql || from_brew postgresql@17 || true
  find_postgres "$prefix" || cannot_get "PostgreSQL $(cat "$DIR/data/PG_VERSION" 2>/dev/null || echo '14 or newer')"
}

chown_data() {
  if is_root; then chown -R "$(postgres_user)" "$DIR/data/"; fi
}

# The folder itself stays, as it may be a link to another file system.
empty_data() {
  private_dir "$DIR/data"
  find "$DIR/data/" -mindepth 1 -delete
}

# postgres_client NAME: prints the program beside the server's, or else the name, for the PATH.
postgres_client() {
  if [ -x "$BIN/$1" ]; then echo "$BIN/$1"; else echo "$1"; fi
}

postgres_join() {
  is_running "$1/pid" || die "No PostgreSQL runs in $1."
  [ ! -f "$DIR/created" ] || die "$DIR holds a database already."
  postgres_programs
  empty_data
  write_private "$DIR/password" <"$1/password"
  PGPASSWORD=$(cat "$1/password") "$(postgres_client pg_basebackup)" --host 127.0.0.1 --port "$(cat "$1/port")" \
    --username warren --pgdata "$DIR/data/" --write-recovery-conf --checkpoint fast --no-manifest
  touch "$DIR/created"
}

# The password is set in single-user mode, as initdb would want it in a file that its user can read.
postgres_create() {
  empty_data
  chown_data
  (with_data "$BIN/initdb" --username=warren --encoding=UTF8 --locale=C) &&
    printf 'host %s all 127.0.0.1/32 scram-sha-256\n' all replication >"$DIR/data/pg_hba.conf" &&
    echo "include 'warren.conf'" >>"$DIR/data/postgresql.conf" &&
    touch "$DIR/data/warren.conf" && chown_data &&
    printf '%s\n' "alter role warren password '$1'" 'create database warren' |
    (with_data "$BIN/postgres" --single -c exit_on_error=on -c password_encryption=scram-sha-256 postgres) &&
    touch "$DIR/created"
}

postgres_launch() {
  local port password file
  port=$(saved_port "$DIR/port")
  password=$(saved_secret "$DIR/password")
  if [ ! -f "$DIR/created" ]; then
    postgres_create "$password" >"$DIR/log" 2>&1 || fail "The database could not be created"
  fi
  {
    echo "listen_addresses = '127.0.0.1'"
    echo "port = $port"
    echo "unix_socket_directories = ''"
    echo "max_connections = 300"
    echo "fsync = on"
    extra_conf
  } >"$DIR/data/warren.conf"
  for file in server.crt server.key; do
    [ ! -f "$DIR/$file" ] || write_private "$DIR/data/$file" <"$DIR/$file"
  done
  chown_data
  write_private "$DIR/env" <<EOF
WARREN_DB_URL=jdbc:postgresql://127.0.0.1:$port/warren
WARREN_DB_USER=warren
WARREN_DB_PASSWORD=$password
EOF
  spawn "$DIR/pid" "$DIR/log" with_data "$BIN/postgres"
}

# The postmaster writes its id on the first line of this file, and its state on the eighth.
postgres_is_ready() {
  [ "$(sed -n '1p;8p' "$DIR/data/postmaster.pid" 2>/dev/null | tr -d ' \n')" = "$(cat "$DIR/pid")ready" ]
}

postgres_stop() { stop_process "$DIR/pid" INT; }

postgres_sql() {
  PGPASSWORD=$(cat "$DIR/password") "$(postgres_client psql)" --no-psqlrc --set ON_ERROR_STOP=1 \
    --host 127.0.0.1 --port "$(cat "$DIR/port")" --username warren --dbname warren "$@"
}
