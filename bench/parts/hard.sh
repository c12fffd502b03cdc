# shellcheck shell=bash
# Accuracy where genomes are hard: a line for each of HARD_ROWS. This part needs no GPU.
# hard/make_row.py makes a row's reads and truth, and hard/judge.py says which reads are right.
#
# The folder HARD keeps each row's workload, and each mapper's ROW.MAPPER.sam and ROW.MAPPER.verdicts.
# Only wfagpu's are made again.

HARD=hard-seed$SEED
declare -A HARD_KINDS=(
    [tandem]="Tandem repeats of PAR1" [vntr]="Synthetic tandem repeats" [satellite]="Satellites"
    [array]="100 copies of 45 kb" [constructs]="Construct library" [segdup]="Segmental duplications"
    [n]="N runs" [inversion]="Inversions between inverted repeats" [mobile]="New mobile elements"
    [paralog]="Broken alignment beside a paralog" [concatemer100]="Pieces of 100-piece concatemers"
    [concatemer1000]="Pieces of 1,000-piece concatemers" [absent]="chr20 on chrX")
declare -A HARD_PLATFORMS=([pairs]="2 x 150" [single]="100 single" [hifi]=HiFi [ont]=ONT)
SLOW_FOR_BWA='^(satellite|array|constructs|segdup|concatemer[0-9]+)-(hifi|ont)$'

# The first reads are moved last, so a row that has them is whole.
make_hard_row() {
    [[ ! -e $HARD/$1_1.fq ]] || return 0
    say "making the row $1"
    real_data chrX.fa
    [[ $1 != absent-* ]] || real_data chr20.fa
    limited "$HERE/hard/make_row.py" "$1" "$SEED" "$SCRATCH/$HARD/$1"
    find "$SCRATCH/$HARD" -name "$1[._]*" ! -name '*_1.fq' -exec mv -t "$HARD" {} +
    mv "$SCRATCH/$HARD/$1_1.fq" "$HARD"
}

# map_hard_row ROW REFERENCE MAPPER: prints SAM, made with the mapper's preset for the row's reads.
# shellcheck disable=SC2034 # `map` reads the options
map_hard_row() {
    local platform=${1#*-} MINIMAP2_PRESET=sr MAP_OPTIONS=()
    case $3-$platform in
    wfagpu-hifi | wfagpu-ont) MAP_OPTIONS=(-x "map-$platform") ;;
    minimap2-hifi | minimap2-ont) MINIMAP2_PRESET=map-$platform ;;
    minibwa-hifi | minibwa-ont) MAP_OPTIONS=(-x lr) ;;
    bwa-hifi) MAP_OPTIONS=(-x pacbio) ;;
    bwa-ont) MAP_OPTIONS=(-x ont2d) ;;
    esac
    index_for "$3" "$2"
    map "$3" "hard-$1-$3" "$2" "$HARD/$1" -
}

# hard_row ROW MAPPER...
hard_row() {
    local id=$1 reference=chrX.fa mapper result verdicts=() absent=0 cells
    make_hard_row "$id"
    [[ ! -e $HARD/$id.fa ]] || reference=$HARD/$id.fa
    [[ $id != absent-* ]] || absent=1
    rm -f "$HARD/$id".wfagpu.{sam,verdicts}
    for mapper in "${@:2}"; do
        if [[ $mapper == bwa && $id =~ $SLOW_FOR_BWA ]]; then
            verdicts+=(/dev/null)
            continue
        fi
        result=$HARD/$id.$(title "$mapper" | tr ' ' -)
        cached "$result.sam" map_hard_row "$id" "$reference" "$mapper"
        cached "$result.verdicts" limited "$HERE/hard/judge.py" "$reference" "$HARD/$id.truth" "$result.sam"
        verdicts+=("$result.verdicts")
    done
    cells=$(awk -v absent="$absent" -f "$HERE/hard-row.awk" "${verdicts[@]}")
    mapfile -t cells <<<"$cells"
    row "${HARD_KINDS[${id%-*}]}, ${HARD_PLATFORMS[${id#*-}]} (\`$id\`)" "${cells[@]}"
}

hard_part() {
    local id peer mappers=(wfagpu) titles=(wfagpu) present=() absent=()
    need python3
    for id in $HARD_ROWS; do
        [[ " ${KNOWN_HARD_ROWS[*]} " == *" $id "* ]] || die "there is no row $id; the rows are ${KNOWN_HARD_ROWS[*]}"
        if [[ $id == absent-* ]]; then absent+=("$id"); else present+=("$id"); fi
    done
    for peer in bwa minibwa minimap2; do
        if is_peer "$peer"; then mappers+=("$peer") titles+=("$(title "$peer")"); fi
    done
    mkdir -p "$HARD" "$SCRATCH/$HARD"

    heading "Hard regions"
    if ((${#present[@]} > 0)); then
        table "Right / wrong at MAPQ 30" Reads "${titles[@]}" "Within the margins"
        for id in "${present[@]}"; do hard_row "$id" "${mappers[@]}"; done
        printf '\n%s\n' "The margins are against the peer with the most reads right: 0.5 point fewer right, and a tenth or two reads more wrong."
    fi
    if ((${#absent[@]} > 0)); then
        table "Absent sequence: percent at MAPQ 30 / at MAPQ 60" Reads "${titles[@]}" "No more than bwa"
        for id in "${absent[@]}"; do hard_row "$id" "${mappers[@]}"; done
    fi
    say "each read's verdict is in $PWD/$HARD/ROW.wfagpu.verdicts, beside the SAM"
}
