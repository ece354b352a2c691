# shellcheck shell=bash
# A private RabbitMQ node in DIR. The first node of a cluster keeps what all share: epmd, the
# Erlang cookie, the password and the list of members.

DEFAULT_RABBITMQ=4.2.5
DEBIAN_RABBITMQ=$WARREN_TOOLS/rabbitmq-debian

rabbitmq_version_of() {
  local plugin
  for plugin in "$1"/../plugins/rabbit_common-*; do
    [ -e "$plugin" ] || return 1
    plugin=${plugin##*/rabbit_common-}
    echo "${plugin%.ez}"
    return
  done
}

# find_rabbitmq [VERSION]: sets SBIN and VERSION. The scripts in SBIN are called directly, because
# the wrappers that packages put on the PATH switch to the system's user and directories.
find_rabbitmq() {
  local wrapper prefix=$WARREN_TOOLS/rabbitmq-${1:-$DEFAULT_RABBITMQ} candidates=()
  if wrapper=$(command -v rabbitmq-server); then
    candidates+=("${wrapper%/*}/../lib/rabbitmq/sbin" "${wrapper%/*}")
  fi
  candidates+=(/usr/lib/rabbitmq/lib/rabbitmq_server-*/sbin {/opt/homebrew,/usr/local}/opt/rabbitmq/{,libexec/}sbin)
  if is_installed "$prefix"; then candidates+=("$prefix/lib/rabbitmq/sbin"); fi
  if is_installed "$DEBIAN_RABBITMQ"; then
    candidates+=("$DEBIAN_RABBITMQ"/usr/lib/rabbitmq/lib/rabbitmq_server-*/sbin)
  fi
  for SBIN in "${candidates[@]}"; do
    if VERSION=$(rabbitmq_version_of "$SBIN") && [ "$VERSION" = "${1:-$VERSION}" ]; then
      case $SBIN in
        "$DEBIAN_RABBITMQ"/*) use_unpacked_erlang "$DEBIAN_RABBITMQ" ;;
        */lib/rabbitmq/sbin) PATH=$SBIN/../../../bin:$PATH ;;
      esac
      return
    fi
  done
  return 1
}

use_unpacked_erlang() {
  local erl=$1/usr/lib/erlang/bin/erl
  use_deb_libraries "$1"
  # Erlang is not among the unpacked packages if the system has it.
  if [ -x "$erl" ]; then
    # Debian's script ignores ERL_ROOTDIR, and names the system's folder instead.
    if grep -q ROOTDIR=/usr "$erl"; then sed -i "s|ROOTDIR=/usr.*|ROOTDIR=\$ERL_ROOTDIR|" "$erl"; fi
    export ERL_ROOTDIR=$1/usr/lib/erlang PATH=$1/usr/lib/erlang/bin:$PATH
  else
    export ERL_LIBS=$1/usr/lib/erlang/lib
  fi
}

rabbitmq_programs() {
  local wanted=${WARREN_RABBITMQ:-} made_by prefix
  if [ -s "$DIR/version" ]; then
    made_by=$(cat "$DIR/version")
    [ "${wanted:=$made_by}" = "$made_by" ] ||
      die "$DIR holds the data of RabbitMQ $made_by. For $wanted, use another WARREN_HOME or delete that folder."
  fi
  find_rabbitmq "$wanted" && return
  prefix=$WARREN_TOOLS/rabbitmq-${wanted:-$DEFAULT_RABBITMQ}
  case $wanted in
    '')
      from_conda "$prefix" "rabbitmq-server=$DEFAULT_RABBITMQ" || from_debs "$DEBIAN_RABBITMQ" rabbitmq-server ||
        from_brew rabbitmq
      ;;
    3.10.8) from_debs "$DEBIAN_RABBITMQ" rabbitmq-server ;;
    *) from_conda "$prefix" "rabbitmq-server=$wanted" ;;
  esac || true
  find_rabbitmq "$wanted" || cannot_get "RabbitMQ${wanted:+ $wanted}"
}

first_node_dir() {
  if [ -s "$DIR/first" ]; then cat "$DIR/first"; else echo "$DIR"; fi
}

rabbitmq_join() {
  [ -s "$1/node" ] || die "$1 holds no RabbitMQ node to join."
  [ ! -s "$DIR/node" ] || [ "$(first_node_dir)" = "$1" ] || die "$DIR holds a node of another cluster."
  echo "$1" >"$DIR/first"
  cp "$1/version" "$DIR/version"
}

# Replaces whatever the caller's environment and /etc/rabbitmq say with this node's own settings.
rabbitmq_environment() {
  local first name loopback='-kernel inet_dist_use_interface {127,0,0,1} -start_epmd false'
  first=$(first_node_dir)
  for name in ${!RABBITMQ_@}; do unset "$name"; done
  RABBITMQ_NODENAME=$(cat "$DIR/node")
  ERL_EPMD_PORT=$(cat "$first/epmd.port")
  export RABBITMQ_NODENAME ERL_EPMD_PORT ERL_EPMD_ADDRESS=127.0.0.1 HOME=$first LC_ALL=C.UTF-8 \
    RABBITMQ_CONF_ENV_FILE=$DIR/rabbitmq-env.conf RABBITMQ_CONFIG_FILE=$DIR/rabbitmq.conf \
    RABBITMQ_ADVANCED_CONFIG_FILE=$DIR/advanced.config RABBITMQ_ENABLED_PLUGINS_FILE=$DIR/enabled_plugins \
    RABBITMQ_MNESIA_BASE=$DIR/data RABBITMQ_LOG_BASE=$DIR RABBITMQ_LOGS=- RABBITMQ_SCHEDULER_BIND_TYPE=u \
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS="+sbwt none +sbwtdcpu none +sbwtdio none $loopback" \
    RABBITMQ_CTL_ERL_ARGS="+sbwt none $loopback" ERL_CRASH_DUMP_SECONDS=0
}

start_epmd() {
  lock "$1/epmd.lock"
  grep -qsxF "$DIR" "$1/members" || echo "$DIR" >>"$1/members"
  saved_secret "$1/.erlang.cookie" >/dev/null
  if ! is_running "$1/epmd.pid"; then
    spawn "$1/epmd.pid" "$1/epmd.log" epmd -address 127.0.0.1 -port "$(saved_port "$1/epmd.port")"
    await 10 is_listening "$(cat "$1/epmd.port")" || die "epmd did not start; see $1/epmd.log."
  fi
  unlock "$1/epmd.lock"
}

rabbitmq_launch() {
  local first amqp http password
  first=$(first_node_dir)
  echo "$VERSION" >"$DIR/version"
  [ -s "$DIR/node" ] || echo "warren-$(random_hex 3)@localhost" >"$DIR/node"
  start_epmd "$first"
  amqp=$(saved_port "$DIR/amqp.port")
  http=$(saved_port "$DIR/http.port")
  password=$(saved_secret "$first/password")
  echo '[rabbitmq_management,rabbitmq_consistent_hash_exchange,rabbitmq_auth_mechanism_ssl].' >"$DIR/enabled_plugins"
  {
    echo "listeners.tcp.1 = 127.0.0.1:$amqp"
    echo "management.tcp.ip = 127.0.0.1"
    echo "management.tcp.port = $http"
    echo "default_user = warren"
    echo "default_pass = $password"
    if [ "$first" != "$DIR" ]; then
      echo "cluster_formation.peer_discovery_backend = classic_config"
      echo "cluster_formation.classic_config.nodes.1 = $(cat "$first/node")"
      echo "cluster_formation.classic_config.nodes.2 = $(cat "$DIR/node")"
    fi
    extra_conf
  } | write_private "$DIR/rabbitmq.conf"
  write_private "$DIR/env" <<EOF
WARREN_BROKER_URI=amqp://warren:$password@127.0.0.1:$amqp
WARREN_BROKER_MANAGEMENT_URI=http://warren:$password@127.0.0.1:$http
EOF
  (
    rabbitmq_environment
    cd "$DIR" || exit
    # RUNNING_UNDER_SYSTEMD makes the script exec the Erlang VM, so that the pid is the VM's.
    spawn "$DIR/pid" "$DIR/log" env RUNNING_UNDER_SYSTEMD=true RABBITMQ_DIST_PORT="$(saved_port "$DIR/dist.port")" \
      "$SBIN/rabbitmq-server"
  )
}

rabbitmq_is_ready() {
  is_listening "$(cat "$DIR/amqp.port")" && grep -qs 'Server startup complete' "$DIR/log"
}

rabbitmq_stop() {
  local first member
  first=$(first_node_dir)
  stop_process "$DIR/pid"
  [ -f "$first/members" ] || return 0
  while IFS= read -r member; do
    if is_running "$member/pid"; then return 0; fi
  done <"$first/members"
  stop_process "$first/epmd.pid"
}

rabbitmq_ctl() (
  rabbitmq_environment
  RABBITMQ_CTL_DIST_PORT_MIN=$(saved_port /dev/null) exec "$SBIN/rabbitmqctl" "$@"
)
