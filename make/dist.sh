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

for platform; do
  name=rpa-$version-${platform/\//-} binary=rpa format=tar.gz
  [[ $platform == windows/* ]] && binary=rpa.exe format=zip
  echo "$dist/$name.$format"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} \
    go build -trimpath -ldflags "-s -w -X github.com/rpa/rpa/pkg/cli.version=$version" -o "$stage/$binary" ./cmd/rpa
  # git writes both formats alike on every system, with the commit's date and no local owner.
  git -c tar.umask=022 archive --prefix="$name/" --add-file="$stage/$binary" --output="$dist/$name.$format" \
    HEAD '*.md' schemas/*.json examples flows ':!internal' ':!pkg' ':!bench'
done

cd "$dist"
if command -v sha256sum >/dev/null; then sha256sum rpa-*; else shasum -a 256 rpa-*; fi >SHA256SUMS
