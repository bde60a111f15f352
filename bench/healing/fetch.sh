#!/bin/sh
# Unpacks the packages of packages.txt into the folder given. `npm install` would fetch hundreds more, and run their scripts.
set -eu
into=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
grep -v '^#' "$(dirname "$0")/packages.txt" | while read -r folder package part; do
	archive=$(cd "$work" && npm pack --silent "$package")
	mkdir -p "$into/$folder" "$work/files"
	tar xzf "$work/$archive" -C "$work/files" --strip-components=1
	cp -R "$work/files/$part/." "$into/$folder"
	rm -rf "$work/files"
done
