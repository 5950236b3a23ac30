#!/usr/bin/env bash
# Check that an ordinary install needs no compiler: on each system, the newest versions that
# pyproject.toml allows must be the ones that are chosen when only wheels are allowed. Needs uv.
set -euo pipefail
cd "$(dirname "$0")/.."

resolve() { uv pip compile pyproject.toml --quiet --no-header --no-annotate "$@"; }

status=0
for system in {x86_64,aarch64}-{apple-darwin,manylinux_2_28} {x86_64,aarch64,i686}-pc-windows-msvc; do
  for python in 3.11 3.14; do
    newest=$(resolve --python-platform "$system" --python-version "$python")
    wheels=$(resolve --python-platform "$system" --python-version "$python" --only-binary :all:)
    if diff <(echo "$newest") <(echo "$wheels"); then
      echo "ok: $system, Python $python"
    else
      echo "needs a compiler: $system, Python $python"
      status=1
    fi
  done
done
exit "$status"
