#!/usr/bin/env bash
# Installs rpa in both of the ways that the docs give, and uses each outside the checkout, as root
# and as an ordinary user. Each user starts with an empty home, so the driver is fetched for real.
# It needs Linux, a browser on PATH, and root or sudo. The clone holds only what is committed.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
if [ "$(id -u)" = 0 ]; then
  as_root=() as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
else
  as_root=(sudo --preserve-env) as_user=()
fi
trap '"${as_root[@]}" rm -rf "$work"' EXIT
chmod 755 "$work"
umask 022

echo "== the archive"
DIST=$work/dist make/dist.sh check "$(go env GOHOSTOS)/$(go env GOHOSTARCH)"
(cd "$work/dist" && sha256sum --check SHA256SUMS)
mkdir "$work/archive"
tar -xzf "$work"/dist/rpa-*.tar.gz -C "$work/archive" --strip-components 1
if ldd "$work/archive/rpa" >/dev/null 2>&1; then
  echo "the archive's binary is not static" >&2
  exit 1
fi

echo "== the clone"
git clone --quiet "file://$PWD" "$work/source"
(cd "$work/source" && GOBIN=$work/clone go install ./cmd/rpa)
rm -rf "$work/source"

cat >"$work/page.html" <<'EOF'
<label>Name <input></label>
<button onclick="this.textContent = 'Hello, ' + document.querySelector('input').value">Greet</button>
EOF
cat >"$work/own.yaml" <<EOF
steps:
  - goto: file://$work/page.html
  - fill: {label: Name, value: Ada}
  - click: {role: button, name: Greet}
  - assert: text("button") == "Hello, Ada"
EOF

# An empty home has no .npmrc to name a mirror.
registry=${PLAYWRIGHT_GO_NPM_REGISTRY:-$(npm config get registry 2>/dev/null || true)}
for who in root user; do
  declare -n become=as_$who
  mkdir -m 777 "$work/$who"
  for kind in archive clone; do
    echo "== the $kind's binary, as $("${become[@]}" id -un)"
    # shellcheck disable=SC2016 # The inner shell expands these.
    "${become[@]}" env -u PLAYWRIGHT_DRIVER_PATH -u XDG_CACHE_HOME -u GEMINI_API_KEY -u GOOGLE_API_KEY \
      HOME="$work/$who" PATH="$work/$kind:$PATH" PLAYWRIGHT_GO_NPM_REGISTRY="$registry" sh -ec '
        mkdir "$HOME/$1" && cd "$HOME/$1" && cp "$2" .
        rpa --version
        rpa demo >demo.log || { cat demo.log; exit 1; }
        grep "^It " demo.log
        rpa run own.yaml
        test -s rpa-results/report.html' sh "$kind" "$work/own.yaml"
  done
done
echo "== both installs work for both users"
