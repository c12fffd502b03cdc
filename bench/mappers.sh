# shellcheck shell=bash
# Helpers that run each mapper, find its times, and check its output. A STEP is the name of one call of a program:
# it names the log, and the file of wfagpu's --stats.

LEAST_RIGHT=90 # percent of reads: well under what any of these mappers gets, so less means a broken run
MINIMAP2_PRESET=sr
MAP_OPTIONS=() # a caller of `map` may set more options for the mapper

is_peer() { grep -qwF "$1" <<<"$NAMED_PEERS"; }

# Prints the mapper's name and version.
title() {
    case $1 in
    wfagpu) echo wfagpu ;;
    bwa) echo "bwa mem $({ bwa 2>&1 || true; } | sed -n 's/^Version: \([^-]*\).*/\1/p')" ;;
    minibwa) echo "minibwa $(minibwa version | cut -d - -f 1)" ;;
    *) echo "$1 $("$1" --version | cut -d - -f 1)" ;;
    esac
}

# map MAPPER STEP REFERENCE READS OUTPUT: READS is a name, as in workloads.sh, with .gz after it for
# the compressed files. OUTPUT may be -.
map() {
    local mapper=$1 step=$2 reference=$3 name=${4%.gz} output=$5 command
    local reads=("$name"_[12].fq"${4#"$name"}")
    case $mapper in
    wfagpu) command=(wfagpu align --device "$DEVICE" --stats "logs/$step.json") ;;
    bwa) command=(bwa mem) ;;
    minibwa) command=(minibwa map) ;;
    strobealign) command=(strobealign) ;;
    minimap2) command=(minimap2 -a -x "$MINIMAP2_PRESET") ;;
    esac
    [[ $output == - ]] || command+=(-o "$output")
    say "mapping: $step"
    logged "$step" "${command[@]}" "${MAP_OPTIONS[@]}" -t "$THREADS" "$reference" "${reads[@]}"
}

# statistic STEP KEY: prints a value from wfagpu's --stats.
statistic() { sed -En "s/.*\"$2\": \"?([^\",}]*).*/\1/p" "logs/$1.json" | grep -m 1 .; }

# mapping_seconds MAPPER STEP: prints the time that the mapper reports, without reading or indexing the reference.
mapping_seconds() {
    case $1 in
    wfagpu) statistic "$2" mapping ;;
    strobealign) awk '/^Total time mapping:/ { print $4 }' "logs/$2.log" ;;
    minimap2) awk -F '::|[*]' '/distinct minimizers/ { start = $3 } /worker_pipeline/ { end = $3 }
                               END { if (end) print end - start }' "logs/$2.log" ;;
    bwa | minibwa) awk '/Real time:/ { print $4 }' "logs/$2.log" ;; # the index is ready, and loads in a moment
    esac | grep . || die "no mapping time in the log of $2"
}

# timed_map takes the arguments of `map`, and sets MAPPING and WHOLE to the seconds.
# shellcheck disable=SC2034 # the parts read them
timed_map() {
    local start=$EPOCHREALTIME
    map "$@"
    WHOLE=$(seconds_since "$start")
    MAPPING=$(mapping_seconds "$1" "$2")
}

# score [--calibration FILE] READS < SAM: prints percent right / right at MAPQ 30 / wrong at MAPQ 30.
# It fails unless each read is there once and most are right.
score() {
    limited score-sam "$@" | tr -d % | awk -v least="$LEAST_RIGHT" '
        $3 < least { print "bench: only " $3 "% of the reads are right" > "/dev/stderr"; exit 1 }
        { printf "%.3f / %.3f / %.3f\n", $3, $13, $15 }'
}

# expect WHAT FOUND EXPECTED
expect() { [[ $2 == "$3" ]] || die "$1: found ${2:-nothing}, expected $3"; }
