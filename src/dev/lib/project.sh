# shellcheck shell=bash
# Points the Liberty configuration of the application in PROJECT at the launcher's services and a free port.
# It sets the variables that the configuration uses, through MAVEN_OPTIONS, and changes none of its files.

# Sets ELEMENTS to the XML elements of server.xml and the files beside it, one a line, without comments.
read_configuration() {
  local found xml rest
  found=$(cd "$PROJECT" && find . \( -name target -o -name '.?*' -o -path '*/src/test' \) -prune -o -name server.xml -print)
  [ -n "$found" ] || die "$PROJECT has no server.xml. docs/library.md shows one."
  [[ $found != *$'\n'* ]] || die "$PROJECT has more than one server.xml:"$'\n'"$found"
  xml=$(find -L "$PROJECT/${found%/*}" -type f -name '*.xml' -exec cat {} + | LC_ALL=C tr "\t\r\n'" '   "')
  while [[ $xml == *'<!--'*'-->'* ]]; do
    rest=${xml#*'<!--'}
    xml=${xml%%'<!--'*}${rest#*'-->'}
  done
  ELEMENTS=$(LC_ALL=C tr '<' '\n' <<<"$xml")
}

elements() { grep -aiE "^$1[ />]" <<<"$ELEMENTS" || true; }

# attribute NAME ELEMENT
attribute() { { grep -aioE " $1 *= *\"[^\"]*" <<<"$2" || true; } | sed -n '1s/^[^"]*"//p'; }

# variable_in VALUE: prints NAME if the value is ${NAME}, and fails otherwise.
variable_in() { [[ $1 =~ ^\$\{([^{}]+)\}$ ]] && echo "${BASH_REMATCH[1]}"; }

# set_variable NAME VALUE: a variable of the Liberty plugin's comes before server.xml, server.env and the
# application's own settings. It only refers to the value, so that no password is in a command line or a file.
set_variable() {
  local holder=LAUNCHER_VALUE_${#MAVEN_OPTIONS[@]}
  if [[ $1 =~ ^env\.[A-Za-z0-9_]+$ ]]; then export "${1#env.}=$2"; fi
  export "$holder=$2"
  MAVEN_OPTIONS+=("-Dliberty.var.$1=\${$holder}")
}

# point ELEMENT ATTRIBUTE VALUE: fails if the element has that attribute with a fixed, other value.
point() {
  local written variable
  written=$(attribute "$2" "$1")
  if variable=$(variable_in "$written"); then
    set_variable "$variable" "$3"
  else
    [ -z "$written" ] || [ "$written" = "$3" ]
  fi
}

# An application on a database of its own would send that database's outbox to a private broker.
point_at_database() {
  local source
  [[ $WARREN_DB_URL =~ //([^/:]+):?([0-9]*)/([^?]*) ]] || return 0
  local host=${BASH_REMATCH[1]} port=${BASH_REMATCH[2]:-5432} database=${BASH_REMATCH[3]}
  source=$(elements 'properties(\.postgresql)?')
  [[ $source != *$'\n'* ]] || source=$(grep -aiE '\{(env\.)?warren.db.url\}' <<<"$source" || true)
  if [[ $source != *$'\n'* ]] && [ -n "$(attribute '(URL|portNumber)' "$source")" ] &&
    point "$source" URL "$WARREN_DB_URL" && point "$source" serverName "$host" && point "$source" portNumber "$port" &&
    point "$source" databaseName "$database" && point "$source" user "${WARREN_DB_USER:-}" &&
    point "$source" password "${WARREN_DB_PASSWORD:-}"; then
    return
  fi
  is_private postgres || return 0
  # shellcheck disable=SC2016 # These are Liberty's variables.
  die "The application's data source cannot be pointed at a private database. In server.xml, give Warren's data source" \
    '<properties.postgresql URL="${warren.db.url}" user="${warren.db.user}" password="${warren.db.password}"/>.'
}

point_at_services() {
  point_at_database
  set_variable warren.broker.uri "$WARREN_BROKER_URI"
  [ -z "${WARREN_BROKER_MANAGEMENT_URI:-}" ] || set_variable warren.broker.management.uri "$WARREN_BROKER_MANAGEMENT_URI"
}

# choose_application_port PORT_FILE: sets APP_PORT to the one in server.xml. If that is a variable, and the port is
# taken or is the console's, it becomes a free one.
choose_application_port() {
  local written variable name
  written=$(attribute httpPort "$(elements httpEndpoint)")
  APP_PORT=${written:-9080}
  if variable=$(variable_in "$written"); then
    name=$(tr -c 'A-Z0-9\n' _ <<<"$(tr '[:lower:]' '[:upper:]' <<<"${variable#env.}")")
    APP_PORT=$(printenv "$name" || attribute '(default)?value' "$(elements "variable.* name *= *\"$variable\"")")
    if ! [[ $APP_PORT =~ ^[0-9]+$ ]] || [ "$APP_PORT" = "${WARREN_HTTP_PORT:-9080}" ] || ! claim_port "$APP_PORT"; then
      APP_PORT=$(saved_port "$1")
    fi
    set_variable "$variable" "$APP_PORT"
    # For the application's tests.
    [[ $name == [0-9]* ]] || export "$name=$APP_PORT"
  elif [[ $APP_PORT =~ ^[0-9]+$ ]]; then
    [ "$APP_PORT" != "${WARREN_HTTP_PORT:-}" ] || die "WARREN_HTTP_PORT is the console's, but the application has $APP_PORT too."
    claim_port "$APP_PORT" || die "The application's port, $APP_PORT in server.xml, is in use."
  fi
}
