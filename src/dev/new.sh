#!/usr/bin/env bash
# ./warren new DIR: a copy of the example in src/it, named after its folder.
# shellcheck source=src/dev/lib/command.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib/command.sh"

FILES=(pom.xml README.md Dockerfile compose.yaml .gitignore .dockerignore src)

if [ $# != 1 ] || [[ $1 == -* ]] || [ -z "$1" ]; then die "Usage: ./warren new DIR"; fi
PROJECT=$(absolute "$1")
mkdir -p "$PROJECT" || die "Cannot create the folder $PROJECT."
PROJECT=$(cd "$PROJECT" && pwd)
[ -w "$PROJECT" ] || die "Cannot write to $PROJECT."
[ -z "$(find "$PROJECT/" -mindepth 1 -maxdepth 1 ! -name .git ! -name .DS_Store)" ] ||
  die "$PROJECT is not empty. Name a new folder, or an empty one."
NAME=$(project_name "$PROJECT")

# First, so that a failed build leaves no files in the way of the next attempt.
install_library
for file in "${FILES[@]}"; do cp -R "$ROOT/src/it/$file" "$PROJECT/"; done
sed "s|<artifactId>shop<|<artifactId>$NAME<|" "$ROOT/src/it/pom.xml" >"$PROJECT/pom.xml"
sed "1s|shop|$NAME|" "$ROOT/src/it/README.md" >"$PROJECT/README.md"

cat <<END

$PROJECT has the application $NAME. Start with its README.md.

  Run it     $(shown_path "$ROOT/warren") dev $(shown_path "$PROJECT")
  Test it    $(shown_path "$ROOT/warren") dev $(shown_path "$PROJECT") --test
END
