#!/bin/sh
# Unpacks the packages of packages.txt into the folder given. `npm install` would fetch hundreds more, and run their scripts.
set -eu
into=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
grep -v '^#' "$(dirname "$0")/packages.txt" >"$work/list"
# npm prints one archive name for each package, in the order given.
(cd "$work" && cut -d' ' -f2 list | xargs npm pack --silent >archives)
paste -d' ' "$work/archives" "$work/list" | while read -r archive folder _ part; do
	mkdir -p "$into/$folder" "$work/files"
	tar xzf "$work/$archive" -C "$work/files" --strip-components=1
	cp -R "$work/files/$part/." "$into/$folder"
	rm -rf "$work/files"
done
