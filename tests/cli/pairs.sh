# shellcheck shell=bash
# `wfagpu pairs`. Whether alignments are optimal is for tests/engine/pairs_test.c.

export COMMAND=pairs

# result TARGET QUERY OPTIONS...: the columns from the penalty on.
result() {
    printf '>%s\n<%s\n' "$1" "$2" >one.seq
    pairs "${@:3}" one.seq
    columns 3-
}

# as_fasta MARK: one side of in.seq.
as_fasta() { awk -v mark="$1" 'substr($0, 1, 1) == mark { print ">" ++n "\n" substr($0, 2) }' in.seq; }

test_modes_and_penalties() {
    equal "$(result GATTACA gatcaca)" "4 3=1X3= 0 7 0 7,"
    equal "$(result ACGTTTGCA ACGGCA)" "12 3=3D3= 0 6 0 9,"
    equal "$(result ACGTTTGCA ACGGCA --edit)" "3 3=3D3= 0 6 0 9,"
    equal "$(result ACGTTTGCA ACGGCA -g 4,2,3,7,1)" "10 3=3D3= 0 6 0 9,"
    equal "$(result CCCCGATTACACCCC GATTACA --mode infix)" "0 7= 0 7 4 11,"
    equal "$(result CCCCGATTACA GATTACAGGGGGG --mode overlap)" "0 7= 0 7 4 11,"
    equal "$(result GATTACAGCC GATTACATCC --mode extend)" "0 7= 0 7 0 7,"
    equal "$(result GATTACAGCC GATTACATCC --mode extend -A 3)" "4 7=1X2= 0 10 0 10,"
    equal "$(result ACGTTTGCA ACGGCA -g 1000,1000,999)" "3997 3=3D3= 0 6 0 9,"
    equal "$(result MKVLAAGN mkvlsagn)" "4 4=1X3= 0 8 0 8,"
    equal "$(result '' '')$(result '' AC)" "0 * 0 0 0 0,10 2I 0 2 0 0,"
}

test_score_only_max_penalty_and_band() {
    equal "$(result GATTACA GATCACA --score-only)" "4 * 0 7 0 7,"
    equal "$(result GATTACA GATCACA --max-penalty 4)" "4 3=1X3= 0 7 0 7,"
    equal "$(result GATTACA GATCACA --max-penalty 3)" "* * * * * *,"
    local long=GACACTAATGAAAGCAGCATATTGGGCGAATTAA # the band cuts its gap in two
    equal "$(result GGCGACT $long -g 9,6,7 --band 3)" "210 1=24I4=1X1=3I 0 34 0 7,"
    equal "$(result GGCGACT $long -g 9,6,7 --band 3 --score-only)" "210 * 0 34 0 7,"
    "$BUILD/make-pairs" lambda.fa 3 3000 0.05 1 >in.seq
    pairs -o exact.tsv in.seq
    pairs --band 100 --stats stats.json in.seq
    cmp out.sam exact.tsv
    grep '"narrow": 3' stats.json
}

test_text_formats() {
    printf '>t\nCCGATTACAGG\n' >t.fa
    printf '>q more\nGATTTACA\n' >q.fa
    pairs -g 9,1,1 --mode infix t.fa q.fa
    equal "$(columns 1-)" "q t 2 4=1I3= 0 8 2 9,"
    pairs -g 9,1,1 --mode infix --format wfa t.fa q.fa
    equal "$(columns 1-)" "-2 2D4M1I3M2D,"
    run pairs -g 9,1,1 --mode infix -o out.paf t.fa q.fa
    equal "$(tr '\t' ' ' <out.paf)" "q 8 0 8 + t 11 2 9 7 8 255 NM:i:1 AS:i:-2 cg:Z:4=1I3="
    pairs -g 9,1,1 --mode infix --format pretty t.fa q.fa
    equal "$(columns 1)" "target t 2-9, query q 0-8, penalty 2,GATT-ACA,|||| |||,GATTTACA,,"
}

test_sam_and_bam() {
    "$BUILD/make-pairs" lambda.fa 50 200 0.1 1 >in.seq
    as_fasta '>' >targets.fa
    run pairs --mode overlap --temp-dir . in.seq
    run pairs --mode overlap -o out.bam -K 1000 in.seq
    samtools quickcheck out.bam
    cmp <(samtools view out.bam) <(samtools view out.sam)
    equal "$(samtools calmd out.bam targets.fa 2>&1 >/dev/null)$(grep -c '^@SQ' out.sam) $(samtools view -c -F 4 out.bam)" "50 50"
    head -n 40 r1.fq >reads.fq
    run pairs --mode extend targets.fa <(as_fasta '<')
    run pairs --mode infix <(head -n 2 targets.fa) reads.fq
    equal "$(grep -c '^@SQ' out.sam) $(columns 11)" "1 $(sed -n '4~4p' reads.fq | tr '\n' ,)"
}

test_any_input_form_threads_and_launch_give_the_same() {
    "$BUILD/make-pairs" lambda.fa 200 300 0.1 2 >in.seq
    "$BUILD/wfagpu" pairs --device cpu -t 1 in.seq >expected.tsv
    pairs -t 5 -K 1 --launch cooperative in.seq
    cmp out.sam expected.tsv
    pairs - < <(sed 's/$/ \r\n/' in.seq | tr ACGT acgt | head -c -4 | gzip)
    cmp out.sam expected.tsv
    pairs -K 5k <(as_fasta '>' | fold -w 60) <(as_fasta '<')
    cmp out.sam expected.tsv
}

test_a_large_file_is_read_by_several_threads() {
    "$BUILD/make-pairs" lambda.fa 1200 5000 0.0005 3 | sed 's/$/\r/' >in.seq
    "$BUILD/wfagpu" pairs --device cpu <(cat in.seq) >expected.tsv
    pairs -K 2M in.seq
    cmp out.sam expected.tsv
}

test_one_target_serves_every_query() {
    { fastq a "$(bases NC_001416.1:101-160)" && fastq b "$(bases NC_001416.1:40001-40060)"; } >reads.fq
    pairs --mode infix lambda.fa reads.fq
    equal "$(columns 1-)" "a NC_001416.1 0 60= 0 60 100 160,b NC_001416.1 0 60= 0 60 40000 40060,"
}

test_malformed_pairs() {
    printf '>AC\n<AC\n>AC\n' >bad.seq
    refused 2 "bad.seq: record 2: the '<' line with the query is missing" bad.seq
    printf '>AC\n<AC\n<AC\n' >bad.seq
    refused 2 "bad.seq: record 2: the '>' line with the target is missing" bad.seq
    printf '>AC\n<AC>AC\n<AC\n' >bad.seq
    refused 2 'bad.seq: record [12]: ' bad.seq
    printf '>AC\n<A\001C\n' >bad.seq
    refused 2 'bad.seq: record 1: the sequence has byte 0x01' bad.seq
    refused 2 'lambda.fa: record 1: .*FASTA needs two files' lambda.fa
    refused 2 'r1.fq: record 1: .*FASTQ need two files' r1.fq
    printf '>a\nAC\n>a\nAG\n' >two.fa
    refused 2 'two.fa: record 3: the file ends, but r1.fq goes on' --format tsv two.fa r1.fq
    refused 2 "pair 2: another target is also named 'a'" two.fa two.fa
    refused 3 'nowhere: cannot keep a temporary file' --temp-dir nowhere two.fa two.fa
    refused 3 '/dev/full: cannot write' --format bam -o /dev/full <(printf '>AC\n<AC\n')
}

test_impossible_options() {
    refused 2 'mismatch penalty must be from 1 to 1000, not 0' -g 0,6,2 r1.fq
    refused 2 'gap extension penalty must be from 1' -g 4,6,0 r1.fq
    refused 2 'gap opening penalty must be from 0 to 1000' -g 4,99999999999,2 r1.fq
    refused 2 'second gap extension penalty cannot be 0' -g 4,6,2,0,0 r1.fq
    refused 2 "'4,6' is not three or five numbers" -g 4,6 r1.fq
    refused 2 "'-4,6,2' is not three or five numbers" -g -4,6,2 r1.fq
    refused 2 "'local' is not global, infix, overlap or extend" --mode local r1.fq
    refused 2 'match reward must be from 1' -A 0 r1.fq
    refused 2 'sam needs the CIGAR' --score-only r1.fq
}
