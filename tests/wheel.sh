#!/usr/bin/env bash
# Builds the wheel, installs it in a new environment outside the checkout, and tests it there.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT

python3 -m venv "$place/env"
export PATH="$place/env/bin:$PATH" HOUSERULE_CACHE="$place/cache"
pip install --quiet --requirement "$root/tests/python/requirements.txt"
pip wheel --quiet --no-deps --wheel-dir "$place" "$root"
pip install --quiet "$place"/*.whl

cd "$place"
pytest --quiet "$root/tests/python"
python -m mypy.stubtest --mypy-config-file "$root/pyproject.toml" houserule
awk '/^```$/ { inside = 0 } inside; /^```python$/ { inside = 1 }' "$root/docs/python.md" >manual.py
python manual.py >/dev/null
