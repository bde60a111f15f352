#!/usr/bin/env bash
# usage: dist.sh VERSION OS/ARCH...
# Builds an archive for each platform, and SHA256SUMS, into $DIST.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$1
shift
dist=${DIST:-dist}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$dist"
rm -f "$dist"/rpa-*.tar.gz "$dist"/rpa-*.zip "$dist/SHA256SUMS"

# Most licences of the modules in the binary ask that their text goes with it.
notices() {
  echo "rpa holds the Go runtime and these modules. go-pdfium holds a build of PDFium, by the PDFium Authors, under the"
  echo "Apache License 2.0, whose text stands below with wazero: https://pdfium.googlesource.com/pdfium/+/main/LICENSE"
  { echo "Go $(go env GOROOT)"; go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/rpa | sort -u; } |
    while read -r module folder; do
      printf '\n==== %s\n\n' "$module"
      find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort | tr '\n' '\0' | xargs -0 cat
    done
}

for platform; do
  name=rpa-$version-${platform/\//-} binary=rpa format=tar.gz
  [[ $platform == windows/* ]] && binary=rpa.exe format=zip
  echo "$dist/$name.$format"
  export CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/}
  notices >"$stage/NOTICES.txt"
  go build -trimpath -ldflags "-s -w -X github.com/rpa/rpa/pkg/cli.version=$version" -o "$stage/$binary" ./cmd/rpa
  # git writes both formats alike on every system, with the commit's date and no local owner.
  git -c tar.umask=022 archive --prefix="$name/" --add-file="$stage/$binary" --add-file="$stage/NOTICES.txt" --output="$dist/$name.$format" \
    HEAD '*.md' schemas/*.json examples flows ':!internal' ':!pkg' ':!bench'
done

cd "$dist"
if command -v sha256sum >/dev/null; then sha256sum rpa-*; else shasum -a 256 rpa-*; fi >SHA256SUMS
