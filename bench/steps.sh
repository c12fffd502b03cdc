# shellcheck shell=bash
# Helpers that run programs, one at a time or side by side, and print tables.

say() { printf '[%3d s] %s\n' "$SECONDS" "$*" >&2; }
die() {
    echo "bench: $*" >&2
    exit 1
}
need() { command -v "$1" >/dev/null || die "$1 is not on PATH"; }

# enter_bench_dir PROGRAM...: puts BUILD, which must hold the programs, on PATH. Then it goes to BENCH_DIR, and
# makes a folder SCRATCH there that is removed at exit.
enter_bench_dir() {
    local program
    for program; do [[ -x $BUILD/$program ]] || die "$BUILD/$program is missing: make bench builds it"; done
    PATH=$(realpath "$BUILD"):$PATH
    mkdir -p "$BENCH_DIR/logs"
    cd "$BENCH_DIR" || exit
    SCRATCH=$(mktemp -d scratch.XXXXXX)
    trap 'rm -rf "$SCRATCH"' EXIT
}

limited() { timeout --foreground --verbose --kill-after 10 "$STEP_SECONDS" "$@"; }

# logged NAME COMMAND...: runs the command. Its messages go to logs/NAME.log, and are shown only if it fails.
logged() {
    local log=logs/$1.log
    limited "${@:2}" 2>"$log" && return
    tail -n 5 "$log" >&2
    die "$2 failed: see $PWD/$log"
}

# `spawn` starts a job. `join_jobs` waits for all of this shell's jobs, and then fails if any did.
JOBS=()
spawn() {
    run_job "$@" &
    JOBS+=($!)
}
run_job() {
    JOBS=()
    "$@"
}
join_jobs() {
    local job failed=0
    for job in "${JOBS[@]}"; do wait "$job" || failed=1; done
    JOBS=()
    return "$failed"
}

# in_pieces FILE COMMAND...: filters whole lines of FILE on all threads, and prints the outputs in order.
in_pieces() {
    local folder piece
    folder=$(mktemp -d -p "$SCRATCH")
    for piece in $(seq "$THREADS"); do spawn filter_piece "$piece" "$@" >"$folder/$piece"; done
    join_jobs
    for piece in $(seq "$THREADS"); do cat "$folder/$piece"; done
    rm -r "$folder"
}
filter_piece() { split -n "l/$1/$THREADS" "$2" | limited "${@:3}"; }

# repeated TIMES COMMAND...
repeated() { for _ in $(seq "$1"); do "${@:2}"; done; }

# calculate FORMAT EXPRESSION
calculate() { awk "BEGIN { printf \"$1\", ($2) }"; }
gigabytes() { calculate %.1f "$1 / 1e9"; }
seconds_since() { calculate %.4f "$EPOCHREALTIME - $1"; }

# timed NAME COMMAND...: runs the command as `logged` does, and sets WHOLE to the seconds that it took.
# shellcheck disable=SC2034 # the parts read it
timed() {
    local start=$EPOCHREALTIME
    say "running: $1"
    logged "$@"
    WHOLE=$(seconds_since "$start")
}

row() { printf '| %s ' "$@" && echo '|'; }
table() {
    echo
    row "$@"
    printf '|---%.0s' "$@" && echo '|'
}
heading() { printf '\n## %s\n' "$*"; }
