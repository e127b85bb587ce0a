#!/usr/bin/env bash
# fuzz/run.sh [SECONDS [GROUP...]] fuzzes each group of parsers in turn, on one core. It needs a C++
# compiler and works on stable Rust. Inputs that fail are kept in the build folder.
set -euo pipefail
cd "$(dirname "$0")"

seconds=${1:-180}
groups=("${@:2}")
[ ${#groups[@]} -gt 0 ] || groups=(files text corrections json config potato diff)
out=${CARGO_TARGET_DIR:-$PWD/../target}/fuzz
host=$(rustc --print host-tuple)
fixtures=../crates/formats/tests/readers/fixtures

# Coverage counters as libFuzzer reads them. Naming the target keeps them out of build scripts.
flags=-Cpasses=sancov-module
for option in level=4 inline-8bit-counters pc-table trace-compares; do
  flags+=" -Cllvm-args=-sanitizer-coverage-$option"
done
RUSTFLAGS=$flags cargo build --target "$host" --target-dir "$out"

# seed GROUP FOLDER
seed() {
  case $1 in
    config) cp ../examples/demo/config.yaml seeds/project.yaml "$2" ;;
    diff) split -l 1 seeds/text.txt "$2/line-" && cp "$fixtures/react.txt" "$2" ;;
    text)
      for place in 0 1 2 3 4; do
        sed "s/^/$place/" seeds/text.txt | split -l 1 - "$2/$place-line-"
        sed "1s/^/$place/" "$fixtures/react.txt" >"$2/$place-react.txt"
      done
      ;;
    json) split -l 1 seeds/text.txt "$2/line-" && cp "$fixtures"/*.json "$2" ;;
    files) cp "$fixtures"/*.{json,jsonl,txt} seeds/table.csv "$2" ;;
    *)
      split -l 1 "seeds/$1.jsonl" "$2/line-"
      for line in "$2"/line-??; do
        for file in flat.jsonl anthropic.json tau-bench.json; do cat "$line" "$fixtures/$file" >"$line-$file"; done
      done
      ;;
  esac
}

# Most inputs pass through a file.
[ ! -d /dev/shm ] || export TMPDIR=/dev/shm

status=0
for group in "${groups[@]}"; do
  corpus=$out/corpus/$group
  mkdir -p "$corpus"
  seed "$group" "$corpus"
  case $group in diff | text | json) bytes=600 ;; *) bytes=8000 ;; esac
  EMEND_FUZZ=$group nice "$out/$host/debug/emend-fuzz" "$corpus" -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    -max_total_time="$seconds" -max_len="$bytes" -timeout=20 -entropic_scale_per_exec_time=1 \
    -artifact_prefix="$out/$group-" || status=1
done
exit $status
