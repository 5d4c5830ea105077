#!/usr/bin/env bash
# Spreads runs over GNU parallel as docs/lab.md says, and holds each merged report to that of one run.
# Usage: tests/parallel.sh FOLDER_OF_THE_BINARY
set -euo pipefail
PATH="$(cd "$1" && pwd):$PATH"
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

printf '%s\n' 'game = "kuhn-poker"' 'bots = "ismcts:20,random"' 'games = 101' 'seed = 1' '[[arm]]' 'game = "leduc-poker"' >study.toml
for run in \
    "sim breach --with twos --games 101 --seed 1" \
    "compare gatewar --combinations diagonals,friendly_fire --games 51 --seed 1" \
    "experiment study.toml"; do
    seq 8 | parallel "houserule $run --threads 1 --shard {}/8 > shard-{}.json"
    houserule merge shard-*.json --csv merged.csv --html merged.html >merged.txt
    read -ra words <<<"$run"
    houserule "${words[@]}" --csv whole.csv --html whole.html >whole.txt
    for kind in txt csv html; do
        cmp "whole.$kind" "merged.$kind"
    done
    echo "8 shards give the result of one run: $run"
done
