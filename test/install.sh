#!/usr/bin/env bash
# Installs Belay as users do, from a tarball and from git, outside the checkout, with the Node on PATH, and uses each copy.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

use() {
  local belay=(env -i "PATH=$PATH" "HOME=$work/home" "$work/$1/bin/belay")
  "${belay[@]}" --version | grep -qE '^[0-9]+\.'
  "${belay[@]}" demo --headless --dir "$1-demo" 2>"$1.log" | grep frozen >/dev/null || { cat "$1.log"; return 1; }
  "${belay[@]}" audit "$1-demo" >/dev/null
  "${belay[@]}" export "$1-demo" --format html --out "$1.html" >/dev/null
  "${belay[@]}" new conjecture.tex --config relay.toml --dir "$1-new" >/dev/null
  local status=0
  "${belay[@]}" run "$1-new" >/dev/null 2>&1 || status=$?
  [ "$status" = 3 ]
  grep -q 'ROLE: drafter' "$1-new/relay/A1.prompt.md"
  echo "Installed from $1 on Node $(node --version): the demo and a new campaign work."
}

printf '%s\n' '\begin{conjecture}Every even $n > 2$ is a sum of two primes.\end{conjecture}' >conjecture.tex
printf '[providers.main]\nkind = "relay"\n' >relay.toml
quiet=(--no-audit --no-fund --loglevel=error)

# As the README has it, so nothing but the tarball's name may reach standard output.
tarball=$(cd "$checkout" && npm pack --pack-destination "$work" 2>/dev/null)
if tar tzf "$tarball" | grep -E '^package/(test|src|docs|\.ci)/'; then
  echo 'The package holds files that do not run.' >&2
  exit 1
fi
npm install --global --prefix "$work/tarball" "${quiet[@]}" "./$tarball"
use tarball

npm install --global --prefix "$work/git" --install-links --allow-git=all "${quiet[@]}" "git+file://$checkout"
use git
