# shellcheck shell=bash
# Search with edits and bulges: guides and 25-mers in `big`, barcodes in nanopore reads, and Sassy if python3 has it.

# gaps_row LABEL STEP ARGUMENT...: counts the hits, and then times writing them.
gaps_row() {
    time_counting "$2-count" "${@:3}"
    local counting=$WHOLE
    time_search "$2" -o /dev/null "${@:3}"
    row "$1" "$HITS" "$(calculate %.2f "$counting")" "$(calculate %.2f "$WHOLE")" \
        "$(calculate %.3f "$(statistic "$2" letters) / $WHOLE / 1e9")"
}

barcode_rows() {
    local reads=barcoded-$BARCODED_READS-seed$SEED found
    cached "$reads.fq" limited "$HERE/search/barcoded_reads.py" chrX.fa "$BARCODED_READS" "$SEED" "$reads.fa"
    cached "$reads-$BARCODED_JOINS.fq" repeated "$BARCODED_JOINS" cat "$reads.fq"
    found=$(time_search barcodes-found -e 4 "$reads.fa" "$reads.fq" | awk 'index($1, $4 ".") == 1 && !seen[$1]++' | wc -l)
    gaps_row "96 barcodes, \`-e 4\`, found in $found of $BARCODED_READS reads" barcodes -e 4 "$reads.fa" "$reads-$BARCODED_JOINS.fq"
}

sassy_row() {
    python3 -c 'import sassy' 2>/dev/null || return 0
    head -c "$SASSY_BYTES" "$BIG.fa" | grep -v '^>' | tr -d '\n' >"$SCRATCH/bases.txt"
    row "The first row by Sassy" "" "" "" "$(logged sassy "$HERE/search/sassy_rate.py" "$THREADS" 3 NGG "$1" "$SCRATCH/bases.txt")"
}

gaps_part() {
    local file
    make_big
    cached_patterns guides "$GUIDES"
    cached_patterns kmers "$READ_KMERS"
    file=$(patterns guides "$GUIDES")
    heading "Search with gaps"
    table Case Hits "Counting, s" "As BED, s" "Gbp/s"
    gaps_row "$GUIDES guides, \`--pam NGG -e 3\`" edits --pam NGG -e 3 "$file" "$BIG.fa"
    gaps_row "The same with \`-m 3 --bulges 1,1\`" bulges --pam NGG -m 3 --bulges 1,1 "$file" "$BIG.fa"
    gaps_row "$READ_KMERS 25-mers, \`-e 1\`" kmers-edit -e 1 "$(patterns kmers "$READ_KMERS")" "$BIG.fa"
    barcode_rows
    sassy_row "$file"
}
