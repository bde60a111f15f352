#!/usr/bin/env bash
# usage: check-page-scripts.sh TSC FOLDER...
# The scripts of one folder share a scope, so each folder is checked as a program of its own.
# A module reaches the core's functions through the variable rpa, whose type is made from the core here.
set -euo pipefail
tsc="$1 --lib es2023,dom,dom.iterable"
shift
core=internal/browser/page/
types=$(mktemp -d)
trap 'rm -rf "$types"' EXIT

echo "tsc $core"
$tsc --declaration --emitDeclarationOnly --outDir "$types/core" "$core"*.js
{ echo "declare namespace rpa {"; sed 's/^declare //' "$types"/core/*.d.ts; echo "}"; } >"$types/rpa.d.ts"
for folder; do
  [ "${folder#./}" = $core ] && continue
  echo "tsc $folder"
  shared=()
  # The server's page is built from the report's parts.
  [[ $folder = */serve/web/page/ ]] && shared=(internal/report/page/{types,parts}.js)
  $tsc --noEmit "$types/rpa.d.ts" "${shared[@]}" "$folder"*.js
done
