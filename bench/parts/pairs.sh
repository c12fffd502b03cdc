# shellcheck shell=bash
# Global alignment at 4,6,2: many pairs beside WFA-GPU, and one huge pair beside WFA2-lib's BiWFA.

# For each of PAIR_COUNTS: the length, the share of edits, and the best options found for WFA-GPU on an H100.
PAIR_KINDS=("150 0.02 -e 87" "1000 0.05 -e 420 -t 64" "10000 0.01 -e 800 -t 128" "10000 0.05 -e 3600 -t 512")
WFA_GPU_BATCHES=10
PAIR_SEEDS=8         # each input is joined from so many pieces, which are made side by side
PENALTY_PER_EPOCH=64 # EPOCH_STEPS times the penalties' common factor

# for_each_pair_row COMMAND...: calls it for each kind of pair, with FILE COUNT LENGTH ERROR WFA_GPU_OPTION...
for_each_pair_row() {
    local count kind index=0
    for count in $PAIR_COUNTS; do
        read -ra kind <<<"${PAIR_KINDS[index++]}"
        "$@" "pairs-$count-${kind[0]}-${kind[1]}-seed$SEED.seq" "$count" "${kind[@]}"
    done
}

# joined_pairs FILE COUNT LENGTH ERROR
joined_pairs() {
    local piece
    for ((piece = 0; piece < PAIR_SEEDS; piece++)); do
        spawn limited make-pairs chrX.fa $((($2 + piece) / PAIR_SEEDS)) "$3" "$4" $((SEED * PAIR_SEEDS + piece)) \
            >"$SCRATCH/$1.$piece"
    done
    join_jobs
    for ((piece = 0; piece < PAIR_SEEDS; piece++)); do
        cat "$SCRATCH/$1.$piece"
        rm "$SCRATCH/$1.$piece"
    done
}
cached_pairs() { cached "$1" joined_pairs "$@"; }

# time_pairs STEP ARGUMENT...: sets WHOLE, and writes SCRATCH/pairs.wfa.
time_pairs() {
    timed "$1" wfagpu pairs --device "$DEVICE" -t "$THREADS" --stats "logs/$1.json" -o "$SCRATCH/pairs.wfa" "${@:2}"
}

# take_penalties: prints the penalties in SCRATCH/pairs.wfa, and deletes the file.
take_penalties() {
    cut -f 1 "$SCRATCH/pairs.wfa" | tr -d -
    rm "$SCRATCH/pairs.wfa"
}

# pairs_row FILE COUNT LENGTH ERROR WFA_GPU_OPTION...
pairs_row() {
    local step=${1%.seq} options=("${@:5}" -b $(($2 / WFA_GPU_BATCHES))) aligning peer=("" "" "" "")
    time_pairs "$step" "$1"
    # shellcheck disable=SC2153 # `timed` sets it
    local whole=$WHOLE
    take_penalties >"$SCRATCH/penalties"
    expect "penalties of $step" "$(grep -cE '^[0-9]+$' "$SCRATCH/penalties")" "$2"
    if is_peer wfa.affine.gpu; then
        OMP_NUM_THREADS=$THREADS timed "$step-wfa-gpu" wfa.affine.gpu -i "$1" -g 4,6,2 -x "${options[@]}" \
            -o "$SCRATCH/pairs.wfa" >"logs/$step-wfa-gpu.out"
        take_penalties | cmp - "$SCRATCH/penalties" >&2 || die "WFA-GPU has other penalties for $1"
        aligning=$(awk '/^Alignment computed/ { print $5 + 0 }' "logs/$step-wfa-gpu.out" | grep .) ||
            die "no aligning time in $PWD/logs/$step-wfa-gpu.out"
        peer=("$(calculate %.2f "$WHOLE")" "$aligning" "$(calculate %.1f "$WHOLE / $whole")" "\`${options[*]}\`")
    fi
    row "$2 x $3 bp, $(calculate %g "100 * $4")%" "$(calculate %.2f "$whole")" "$(statistic "$step" aligning)" "${peer[@]}"
}

# launch_row FILE LAUNCH: sets PENALTY. Every launch must print what the cooperative one does.
launch_row() {
    local step=huge-$2 whole extra
    time_pairs "$step" --launch "$2" "$1"
    whole=$WHOLE
    cp "$SCRATCH/pairs.wfa" "$SCRATCH/$step.wfa"
    cmp "$SCRATCH"/{"$step",huge-cooperative}.wfa >&2 || die "--launch $2 gives another alignment"
    PENALTY=$(take_penalties)
    time_pairs "$step-score" --launch "$2" --score-only "$1"
    expect "the penalty of $step-score" "$(take_penalties)" "$PENALTY"
    extra="$(statistic "$step-score" aligning) - $(statistic huge-cooperative-score aligning)"
    row "\`$2\`" "$PENALTY" "$(calculate %.2f "$whole")" "$(statistic "$step" aligning)" "$(statistic "$step-score" aligning)" \
        "$(calculate %.0f "($extra) * 1e6 / ($PENALTY / $PENALTY_PER_EPOCH)")" "$(gigabytes "$(statistic "$step" peak_device_bytes)")"
}

biwfa_row() {
    timed huge-biwfa align_benchmark -a gap-affine-wfa -g 0,4,6,2 --wfa-memory ultralow -i "$1" -o "$SCRATCH/pairs.wfa" >&2
    expect "BiWFA's penalty" "$(take_penalties)" "$PENALTY"
    row "WFA2-lib's BiWFA" "$PENALTY" "$(calculate %.2f "$WHOLE")" "" "" "" ""
}

pairs_part() {
    local launch huge=huge-pair-$HUGE_PAIR_LENGTH-seed$SEED.seq
    real_data chrX.fa
    for_each_pair_row spawn cached_pairs
    spawn cached "$huge" limited make-pairs chrX.fa 1 "$HUGE_PAIR_LENGTH" 0.05 "$SEED"
    join_jobs

    heading "Pairs"
    table "With CIGAR, to a file" "wfagpu, whole, s" "Aligning, s" "WFA-GPU, whole, s" "Aligning, s" \
        "Whole, times wfagpu's" "WFA-GPU's options"
    for_each_pair_row pairs_row
    table "One pair of $HUGE_PAIR_LENGTH bp, 5%" Penalty "Whole, s" "Aligning, with CIGAR, s" "\`--score-only\`, s" \
        "For each epoch, over \`cooperative\`, us" "Device memory, GB"
    for launch in cooperative child host; do launch_row "$huge" "$launch"; done
    if is_peer align_benchmark; then biwfa_row "$huge"; fi
    printf '\n%s\n' "wfagpu ran on $(statistic huge-child device)."
}
