# shellcheck shell=bash
# Counting words in English and 25-mers in `big`, beside Hyperscan; then guides, lines beside grep, and the worst cases.

TEXT=text-$TEXT_JOINS.txt
BASES=$BIG-$HYPERSCAN_BYTES    # .txt has the bases alone; .fa has them as a record of one line
HYPERSCAN_MOST_PATTERNS=100000 # with so many, Hyperscan already scans at only a tenth of a GB/s
LEAST_FOUND=90                 # percent of the 25-mers: they are of chrX, and big starts with it, 2% overwritten

# one_line TIMES: prints the bases so many times, as one FASTA line. big starts with N, so no hit spans a join.
one_line() {
    echo '>line'
    repeated "$1" cat "$BASES.txt"
    echo
}

first_bases() { head -c "$HYPERSCAN_BYTES" "$BIG.fa" | grep -v '^>' | tr -d '\n'; }

make_bases() {
    cached "$BASES.txt" first_bases
    cached "$BASES.fa" one_line 1
}

# first_distinct COUNT < LINES: leaves out repeated lines, since Hyperscan would count a repeated pattern twice.
first_distinct() { awk -v count="$1" 'n < count && !seen[$0]++ { n++; print } END { exit n < count }'; }

# drawn_words COUNT: prints words of the dictionary, shuffled by Park and Miller's generator.
# Unlike rand(), it is the same in every awk.
drawn_words() {
    awk -v x="$SEED" '/^[a-z]+$/ && length >= 8 { print x = (x + 1) * 48271 % 2147483647, $0 }' wamerican.txt |
        sort -n | cut -d ' ' -f 2 | first_distinct "$1"
}

# substrings COUNT LENGTH: prints distinct substrings of chrX that have no N.
substrings() { limited make-pairs chrX.fa $((2 * $1)) "$2" 0 "$SEED" | sed -n 's/^>//p' | first_distinct "$1"; }
drawn_kmers() { substrings "$1" 25; }
drawn_guides() { substrings "$1" 20; }

patterns() { echo "$1-$2-seed$SEED.txt"; }
cached_patterns() { cached "$(patterns "$1" "$2")" "drawn_$1" "$2"; }

make_search_workloads() {
    local count
    make_speed_workloads
    cached_patterns kmers "$READ_KMERS"
    real_data gcide.txt
    real_data wamerican.txt
    spawn cached "$TEXT" repeated "$TEXT_JOINS" cat gcide.txt
    spawn make_bases
    for count in 100 10000; do spawn cached_patterns words "$count"; done
    for count in $KMER_COUNTS; do spawn cached_patterns kmers "$count"; done
    spawn cached_patterns guides "$GUIDES"
    join_jobs
}

# time_search STEP ARGUMENT...: sets WHOLE.
time_search() { timed "$1" wfagpu search --device "$DEVICE" -t "$THREADS" --stats "logs/$1.json" "${@:2}"; }

# time_counting STEP ARGUMENT...: sets WHOLE, HITS, and FOUND to the patterns with a hit.
time_counting() {
    time_search "$@" -c -o "$SCRATCH/counts.txt"
    read -r HITS FOUND < <(awk '{ hits += $2; found += $2 > 0 } END { printf "%.0f %d\n", hits, found }' "$SCRATCH/counts.txt")
}

# time_hyperscan STEP HITS PATTERNS FILE...: the files are of one size. Sets PEER to its cells, the last in GB/s.
time_hyperscan() {
    local hits compiling scanning bytes=$((($# - 3) * $(stat -Lc %s "$4")))
    timed "$1-hyperscan" hyperscan-count "$THREADS" "${@:3}" >"logs/$1-hyperscan.out"
    read -r hits _ _ compiling _ _ scanning _ <"logs/$1-hyperscan.out"
    expect "Hyperscan's hits in $1" "$hits" "$2"
    PEER=("$(gigabytes "$bytes")" "$(calculate %.2f "$WHOLE")" "$compiling" "$(calculate %.3f "$bytes / $scanning / 1e9")")
}

# counting_row LABEL STEP HITS WHOLE: also prints PEER.
counting_row() {
    local rate
    rate=$(calculate %.3f "$(statistic "$2" letters) / $4 / 1e9")
    row "$1" "$(gigabytes "$(statistic "$2" letters)")" "$3" "$(calculate %.2f "$4")" "$(statistic "$2" preparing)" \
        "$(statistic "$2" searching)" "$rate" "${PEER[@]}" "${PEER[3]:+$(calculate %.1f "$rate / ${PEER[3]}")}"
}

words_row() {
    local step=words-$1 words files whole PEER=("" "" "" "")
    words=$(patterns words "$1")
    mapfile -t files < <(repeated "$TEXT_NAMED" echo "$TEXT")
    time_counting "$step" "$words" "${files[@]}"
    whole=$WHOLE
    ((HITS > 0 && HITS % (TEXT_NAMED * TEXT_JOINS) == 0)) || die "the copies of the text differ in $step"
    if is_peer hyperscan-count; then time_hyperscan "$step" "$HITS" "$words" "${files[@]}"; fi
    counting_row "$1 words" "$step" "$HITS" "$whole"
}

# Hyperscan searches one strand of BASES, so a second run of wfagpu does that too.
kmers_row() {
    local step=kmers-$1 kmers files hits whole PEER=("" "" "" "")
    kmers=$(patterns kmers "$1")
    mapfile -t files < <(repeated "$BIG_NAMED" echo "$BIG.fa")
    time_counting "$step" "$kmers" "${files[@]}"
    hits=$HITS whole=$WHOLE
    ((100 * FOUND >= LEAST_FOUND * $1)) || die "$step finds only $FOUND of its patterns"
    ((hits % BIG_NAMED == 0)) || die "the copies of big differ in $step"
    if is_peer hyperscan-count && (($1 <= HYPERSCAN_MOST_PATTERNS)); then
        time_counting "$step-forward" -P "$kmers" "$BASES.fa"
        time_hyperscan "$step" "$HITS" "$kmers" "$BASES.txt"
    fi
    counting_row "$1 25-mers" "$step" "$hits" "$whole"
}

# reads_row LABEL ENDING: the rate is of the FASTQ's bytes, of which under half are letters.
reads_row() {
    local step=reads$2 files bytes
    files=("$ALL_READS"_[12]"$2")
    bytes=$(stat -c %s "$ALL_READS"_[12].fq | awk '{ n += $1 } END { printf "%.0f", n }')
    time_counting "$step" "$(patterns kmers "$READ_KMERS")" "${files[@]}"
    expect "letters of $step" "$(statistic "$step" letters)" $((150 * SPEED_READS))
    row "$READ_KMERS 25-mers in $1" "$(gigabytes "$bytes")" "$HITS" "$(calculate %.2f "$WHOLE")" "$(statistic "$step" preparing)" \
        "$(statistic "$step" searching)" "$(calculate %.3f "$bytes / $WHOLE / 1e9")" "" "" "" "" ""
}

# case_row LABEL STEP: prints a row for the step that was timed last.
case_row() {
    row "$1" "$(calculate %.2f "$WHOLE")" "$(statistic "$2" searching)" \
        "$(calculate %.2f "$(statistic "$2" peak_host_bytes) / 1e9")" "$(statistic "$2" device)"
}

guides_row() {
    local bed=$SCRATCH/guides.bed query=(--pam NGG -m 3 "$(patterns guides "$GUIDES")" "$BIG.fa")
    time_counting guides-count "${query[@]}"
    time_search guides -o "$bed" "${query[@]}"
    expect "lines of the guides' BED" "$(wc -l <"$bed")" "$HITS"
    rm "$bed"
    case_row "$GUIDES guides of 20 bases, \`--pam NGG -m 3\`, big, $HITS hits as BED" guides
}

lines_rows() {
    local words grep_seconds
    words=$(patterns words 10000)
    timed lines-grep grep -aF -f "$words" gcide.txt >"$SCRATCH/grep.txt"
    grep_seconds=$WHOLE
    DEVICE=cpu THREADS=1 time_search lines --lines "$words" gcide.txt >"$SCRATCH/lines.txt"
    cmp "$SCRATCH"/{lines,grep}.txt >&2 || die "grep prints other lines"
    case_row "10000 words, \`--lines -t 1\`, 40 MB" lines
    row "The same lines by \`grep -F -f\`" "$(calculate %.2f "$grep_seconds")" "" "" CPU
}

run_of_a() { head -c $(($1 << 20)) /dev/zero | tr '\0' A; }

# nested_row MIB: the pattern of k letters starts at every byte but the last k - 1.
nested_row() {
    local longest=1000
    awk -v longest=$longest 'BEGIN { while (longest--) print run = run "A" }' >"$SCRATCH/nested.txt"
    run_of_a "$1" >"$SCRATCH/A"
    time_counting "nested-$1" "$SCRATCH/nested.txt" "$SCRATCH/A"
    expect "hits of nested-$1" "$HITS" $((longest * ($1 << 20) - longest * (longest - 1) / 2))
    case_row "A to A x $longest in $1 MiB of A, \`-c\`" "nested-$1"
}

# dense_row MIB: the timed run leaves no output, so a count is the check.
dense_row() {
    echo A >"$SCRATCH/dense.txt"
    run_of_a "$1" >"$SCRATCH/A"
    time_counting "dense-$1-count" "$SCRATCH/dense.txt" "$SCRATCH/A"
    expect "hits of dense-$1" "$HITS" $(($1 << 20))
    time_search "dense-$1" -o /dev/null "$SCRATCH/dense.txt" "$SCRATCH/A"
    expect "letters of dense-$1" "$(statistic "dense-$1" letters)" $(($1 << 20))
    case_row "A hit at each of $1 Mi bytes, as BED to /dev/null" "dense-$1"
}

long_line_row() {
    local line=$SCRATCH/line.fa count=${KMER_COUNTS%% *} once
    time_counting line-once "$(patterns kmers "$count")" "$BASES.fa"
    once=$HITS
    one_line "$LINE_JOINS" >"$line"
    time_counting line "$(patterns kmers "$count")" "$line"
    rm "$line"
    expect "hits in the long line" "$HITS" $((LINE_JOINS * once))
    case_row "$count 25-mers in one line of $(gigabytes "$(statistic line letters)") Gbp" line
}

search_part() {
    local size
    make_search_workloads
    heading "Search"
    table Patterns "Text, GB" Hits "wfagpu, whole, s" "Tables, s" "Searching, s" "Whole, GB/s" \
        "Hyperscan's text, GB" "Whole, s" "Compiling, s" "Scanning, GB/s" "wfagpu's whole rate, times this"
    for size in 100 10000; do words_row "$size"; done
    for size in $KMER_COUNTS; do kmers_row "$size"; done
    reads_row FASTQ .fq
    reads_row "gzip FASTQ" .fq.gz
    printf '\n%s\n' "wfagpu ran on $(statistic words-100 device). In big (synthetic) it searches both strands, and Hyperscan one."

    table Case "Whole, s" "Searching, s" "Host memory, GB" Device
    guides_row
    lines_rows
    for size in $NESTED_MIB; do nested_row "$size"; done
    for size in $DENSE_MIB; do dense_row "$size"; done
    long_line_row
}
