# shellcheck shell=bash
# Small runs that reach every kernel, for the slow checkers: many lanes and compute-sanitizer.

test_pairs_equal_the_cpu() {
    head -n 160 r1.fq >1.fq
    head -n 160 r2.fq >2.fq
    expected ref.fa 1.fq 2.fq >expected.sam
    align ref.fa 1.fq 2.fq
    gives_same expected.sam
}

test_noisy_and_odd_reads_equal_the_cpu() {
    "$BUILD/make-reads" ref.fa ont 8 200 1 1.fq 2.fq
    awk 'NR % 2 == 0 { $0 = substr($0, 1, 500) } 1' 1.fq 2.fq >reads.fq
    {
        fastq empty "" && fastq unknown NNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN
        fastq overhang "ACGTTGCATG$(bases short9)TTGACCAGTA"
        fastq rescued/1 "$(bases NC_001416.1:5001-5100)"
        fastq rescued/2 "$(minus NC_001416.1:5301-5400 | diverged)"
    } >>reads.fq
    expected -p ref.fa reads.fq >expected.sam
    align -p ref.fa reads.fq
    gives_same expected.sam
    valid
}

# An infix starts as wide as its target, so long targets reach the wider tiers in few steps.
test_every_tier_of_pairs_equals_the_cpu() {
    local query end
    query=$(bases NC_001416.1:201-330 | diverged)
    for end in 340 2000 9000 10000; do printf '>%s\n<%s\n' "$(bases NC_001416.1:1-$end)" "${query:0:60}${query:65}"; done >in.seq
    "$BUILD/wfagpu" pairs --device cpu --mode infix -g 7,6,2 in.seq >expected.tsv
    pairs --mode infix -g 7,6,2 --launch "${LAUNCH:-child}" --stats stats.json in.seq
    cmp out.sam expected.tsv
    grep '"narrow": 1, "wide": 1, "huge": 2' stats.json
    if [[ $DEVICE == gpu && -z ${LAUNCH:-} ]]; then grep '"child_launches": [1-9]' stats.json; else grep '"child_launches": 0' stats.json; fi
}

# 300 names for one guide make a heavy bucket.
test_searches_equal_the_cpu() {
    local i mode guide
    guide=$(bases NC_001416.1:1001-1012)
    head -n 40 lambda.fa >text.fa
    { for i in {1..300}; do printf '>%d\n%s\n' "$i" "$guide"; done && printf '>short\nGNTC\n'; } >patterns.fa
    # shellcheck disable=SC2086 # a mode is a list of words
    for mode in "-m 2" "-c --pam N" "--records" "--as text -i"; do
        run search $mode --format bed --launch "${LAUNCH:-child}" --stats stats.json patterns.fa text.fa
        "$BUILD/wfagpu" search $mode --device cpu patterns.fa text.fa | cmp - out.sam
        test -s out.sam
        if [[ $DEVICE == gpu && -z ${LAUNCH:-} ]]; then grep '"child_launches": [1-9]' stats.json; else grep '"child_launches": 0' stats.json; fi
    done
}

test_long_reads_equal_the_cpu() {
    "$BUILD/make-reads" ref.fa ont 2 700 5 reads.fq
    fastq variants "$(bases NC_001416.1:1-500)$(bases NC_001416.1:701-1200)$(minus NC_001416.1:1201-1300)$(bases NC_001416.1:1301-1600)" >>reads.fq
    fastq twin "$(bases twin1:1-500)" >>reads.fq
    expected --alt <(echo twin2) ref.fa reads.fq >expected.sam
    align --alt <(echo twin2) ref.fa reads.fq
    gives_same expected.sam
    valid
}

# Wrapped records make the guesses at a segment's first record go wrong.
test_every_format_of_reads_equals_the_cpu() {
    local file
    head -n 800 easy1.fq >plain.fq
    awk 'NR % 2 == 0 { gsub(/.{60}/, "&\r\n") } NR % 4 == 0 { gsub(/[^\r\n]/, "@") } 1' plain.fq >wrapped.fq
    samtools import -0 plain.fq -o reads.bam
    samtools fasta reads.bam >reads.fa
    bases NC_001416.1:1001-1006 >pattern.txt
    for file in plain.fq wrapped.fq reads.fa reads.bam; do
        search -m 1 pattern.txt "$file"
        "$BUILD/wfagpu" search -m 1 --format bed --device cpu pattern.txt plain.fq | cmp - out.sam
    done
    test -s out.sam
    head -n 40 plain.fq | samtools import -0 - -o few.bam
    expected lambda.fa few.bam >expected.sam
    align lambda.fa few.bam
    gives_same expected.sam
}

# Each file has 400 bytes overwritten in its middle, or ends there.
# A sound file comes first, since the host reads the start of the first before the device is opened.
test_damaged_files_get_the_cpus_message() {
    local file middle damaged status
    head -n 800 easy1.fq | tee reads.fq | gzip >reads.fq.gz
    samtools import -0 reads.fq -O bam | gzip -dc >reads.bam
    echo ACGTACGTACGT >pattern.txt
    for file in reads.fq reads.fq.gz reads.bam; do
        middle=$(($(wc -c <$file) / 2))
        head -c $middle $file >short
        { cat short && printf '\377%.0s' {1..400} && tail -c +$((middle + 401)) $file; } >overwritten
        for damaged in short overwritten; do
            status=0
            # shellcheck disable=SC2086 # the wrapper is a command with arguments
            ${WRAPPER:-} "$VARIANT/wfagpu" search -c --device "$DEVICE" pattern.txt reads.fq - < <(cat $damaged) 2>err || status=$?
            equal "$status $(<err)" "2 $("$BUILD/wfagpu" search -c --device cpu pattern.txt reads.fq - <$damaged 2>&1 >/dev/null)"
        done
    done
}

# A pipe is inflated by a GPU however short it is, and so little memory makes many runs to merge.
test_gzip_to_marked_bam_equals_the_cpu() {
    paste <(paste - - - - <easy1.fq) <(paste - - - - <easy2.fq) | sed -n '1,12p; 1,4p' | tr '\t' '\n' >both.fq
    expected -p --mark-duplicates --cs lambda.fa both.fq >expected.sam
    align -p --mark-duplicates --cs --sort-memory 64K --format bam lambda.fa <(gzip <both.fq)
    samtools view -h --no-PG out.sam | grep -v '^@PG' | cmp - expected.sam
    (($(samtools view -c -f 1024 out.sam) > 0))
}

test_spliced_reads_equal_the_cpu() {
    local preset
    write_gene
    printf 'gene\t0\t1612\tt\t0\t+\t0\t0\t0\t2\t300,300\t0,1312\n' >genes.bed
    { fastq annotated "$(transcript 205 304)" && fastq scanned "$(transcript 513 612)" && fastq whole "$(transcript 251 650)"; } >reads.fq
    for preset in splice:sr splice; do
        expected -x $preset --cs --annotation genes.bed gene.fa reads.fq >expected.sam
        align -x $preset --cs --annotation genes.bed gene.fa reads.fq
        gives_same expected.sam
        grep 50M1012N300M2012N50M out.sam
    done
}

test_other_assays_equal_the_cpu() {
    local line words
    head -n 32 r1.fq | awk 'NR % 4 == 2 { gsub(/C/, "T") } 1' >converted.fq
    fastq long "$(bases NC_001416.1:1001-1600 | tr C T)" >>converted.fq
    head -n 32 r1.fq | awk 'NR % 2 == 0 { $0 = substr($0, 1, 25 + int((NR - 1) / 4)) } 1' >tiny.fq
    fastq origin "$(bases NC_001416.1:48487-48502)$(bases NC_001416.1:1-14 | changed 7)" >>tiny.fq
    fastq contig "$(bases NC_001416.1:1-700)$(minus NC_001416.1:2001-2500)" >contigs.fq
    for line in "--bisulfite=non-directional ref.fa converted.fq" "-x ancient --circular NC_001416.1 ref.fa tiny.fq" \
        "-x asm5 --cs ref.fa contigs.fq"; do
        read -ra words <<<"$line"
        expected "${words[@]}" >expected.sam
        align "${words[@]}"
        gives_same expected.sam
        (($(samtools view -c -F 4 out.sam) > 1))
    done
}

# The short patterns are swept, and the others have pieces, of which 300 are alike.
test_searches_with_gaps_equal_the_cpu() {
    local i mode
    head -n 20 lambda.fa >text.fa
    { for i in {1..300}; do printf '>%d\n%s\n' "$i" "$(bases NC_001416.1:1001-1012)$(bases "NC_001416.1:$((1013 + i))-$((1030 + i))")"; done &&
        printf '>short\nGCANTCGG\n'; } >patterns.fa
    # shellcheck disable=SC2086 # a mode is a list of words
    for mode in '-e 2 --alignment' '-e 1 -c' '-e 2 --records' '-m 1 --bulges 1,1 --pam NG'; do
        "$BUILD/wfagpu" search --device cpu $mode patterns.fa text.fa >expected.txt
        search --launch "${LAUNCH:-child}" $mode patterns.fa text.fa
        cmp out.sam expected.txt
        [[ -s expected.txt ]]
    done
}

test_metrics_umis_and_unmapped_reads_equal_the_cpu() {
    local file mate options=(--umi name --min-identity 0.99 lambda.fa 1.fq 2.fq)
    for mate in 1 2; do head -n 40 easy$mate.fq | sed -n 'p; H; $ {x; s/\n//p}' | sed '1~4s/.*/@m:1:1:5:5:ACGT/' >$mate.fq; done
    mkdir right
    expected --metrics right/m --unmapped right/m.fq "${options[@]}" >expected.sam
    align --metrics m --unmapped m.fq "${options[@]}"
    gives_same expected.sam
    for file in right/*; do cmp "$file" "${file#*/}"; done
    [[ -s m.fq ]] && grep -q '^[1-9][0-9]* + 0 duplicates' m.flagstat
    align --metrics m lambda.fa 1.fq 2.fq
    samtools flagstat out.sam | cmp - m.flagstat
}
