#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh TARGET SECONDS [LIBFUZZER OPTION]...
# Seeds the target's corpus from the repository's own files, and fuzzes it.
set -euo pipefail
cd "$(dirname "$0")"

target=${1:?name one of the files in targets/}
seconds=${2:?say for how many seconds}
corpus=corpus/$target
dictionary=corpus/$target.dict
mkdir -p "$corpus"
find dictionaries -name "$target.dict" -exec cat {} + >"$dictionary"
find faults -name "$target-*" -exec cp {} "$corpus" \;

case $target in
rules | format | lsp)
    for file in ../language/*.rules ../mistakes/*.rules ../lab/games/*.rules ../play/*.rules seeds/*.rules; do
        cp "$file" "$corpus/${file//[.\/]/-}.rules"
    done
    cat dictionaries/rules.dict >>"$dictionary"
    grep '^k_' ../../grammar/rules.pest | grep -o '"[a-z]*"' >>"$dictionary"
    if [ "$target" = lsp ]; then
        # The pilcrows are the places that it asks about.
        sed -i 's/ me\./ me.¶/; s/^action /&¶/; s/ in / in ¶/' "$corpus"/*.rules
        cp seeds/editing.txt "$corpus"
    fi
    ;;
workbook) cp ../cli/tables/*.xlsx ../cli/tables/*.ods "$corpus" ;;
record) cp ../play/records/*.toml "$corpus" ;;
experiment) cp seeds/*.toml ../cli/lab/kept/*.toml ../../docs/studies/*.toml "$corpus" ;;
protocol) cp seeds/protocol.jsonl "$corpus" ;;
shards) cat ../cli/lab/kept/shard-*.json >"$corpus/both" ;;
esac

# The same dependencies as the product has.
cp ../../Cargo.lock .crate
cargo fuzz run --fuzz-dir .crate --sanitizer none --codegen-units 16 "$target" "$corpus" -- \
    -dict="$dictionary" -max_total_time="$seconds" -timeout=120 "${@:3}"
