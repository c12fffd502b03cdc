# shellcheck shell=bash
# The records that wfagpu marks among planted duplicates, beside those that Picard marks in its unsorted output.

UNPLANTED=chrX-150-$DUPLICATE_READS-seed$SEED
LANE_LIBRARIES=(a a a b)

make_unplanted() {
    real_data chrX.fa
    cached_reads "$UNPLANTED" simulated_pairs chrX.fa "$DUPLICATE_READS" 150
}

# with_duplicates [AWK_OPTION]...
with_duplicates() { paste "$UNPLANTED"_[12].fq | limited awk "$@" -f "$HERE/plant-duplicates.awk"; }

# shellcheck disable=SC2016 # an awk program
reads_of_lane() { limited awk -F : -v lane="$1" 'NR % 4 == 1 { own = $4 == lane } own' "$2"; }

# Sets PLANTED_LANES to the arguments that name a read group and an interleaved file for each lane.
plant_on_lanes() {
    local lane all=$UNPLANTED-lanes.fq
    make_unplanted
    cached "$all" with_duplicates -v lanes=${#LANE_LIBRARIES[@]}
    PLANTED_LANES=()
    for lane in $(seq ${#LANE_LIBRARIES[@]}); do
        cached "$UNPLANTED-lane$lane.fq" reads_of_lane "$lane" "$all"
        PLANTED_LANES+=(-R "@RG\tID:$lane\tSM:s\tLB:${LANE_LIBRARIES[lane - 1]}\tPL:ILLUMINA" "$UNPLANTED-lane$lane.fq")
    done
}

marked_records() { limited samtools view -f 1024 "$1" | cut -f 1-4 | sort; }

# duplicates_row ROW TITLE READS_AND_GROUPS...
duplicates_row() {
    local step=duplicates-$1 command=(wfagpu align --device "$DEVICE" -t "$THREADS" -p chrX.fa "${@:3}")
    say "marking: $step"
    logged "$step-marked" "${command[@]}" --mark-duplicates -o "$SCRATCH/wfagpu.bam"
    logged "$step-unsorted" "${command[@]}" -o "$SCRATCH/unsorted.bam"
    logged "$step-picard" PicardCommandLine MarkDuplicates -I "$SCRATCH/unsorted.bam" -O "$SCRATCH/picard.bam" \
        -M "logs/$step-picard.txt" --ASSUME_SORT_ORDER queryname >&2
    marked_records "$SCRATCH/wfagpu.bam" >"$SCRATCH/wfagpu.txt"
    marked_records "$SCRATCH/picard.bam" >"$SCRATCH/picard.txt"
    row "$2" "$(limited samtools view -c "$SCRATCH/wfagpu.bam")" "$(wc -l <"$SCRATCH/wfagpu.txt")" \
        "$(wc -l <"$SCRATCH/picard.txt")" "$(comm -3 "$SCRATCH"/{wfagpu,picard}.txt | wc -l)"
}

duplicates_part() {
    local PLANTED_LANES
    need samtools
    need PicardCommandLine
    make_unplanted
    cached "$UNPLANTED-planted_1.fq" with_duplicates
    plant_on_lanes
    heading "Duplicates"
    table "chrX, 2 x 150, with planted copies" Records "Marked by wfagpu" "By Picard" "By only one"
    duplicates_row plain "One read group, plain names" -R "$SORTED_GROUP" "$UNPLANTED-planted_1.fq"
    duplicates_row lanes "Four lanes of two libraries, Illumina's names, tied qualities" "${PLANTED_LANES[@]}"
}
