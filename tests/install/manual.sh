#!/usr/bin/env bash
# The installed pages build as a site, which fails on a dead link.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

"${PYTHON:-false}" -c 'import mkdocs' 2>/dev/null || { echo "All skipped: it needs PENNA_PYTHON and MkDocs"; exit 0; }
install_and_move
config=$(find "$work/prefix" -name mkdocs.yml)
PAGES=${config%/docs/site/*} SITE=$work/site quietly "$PYTHON" -m mkdocs build --config-file "$config"
grep -q 'penna_plan_fft' site/docs/reference-c.html || fail "the site has no reference"
