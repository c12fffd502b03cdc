# shellcheck shell=bash
# BAM and CRAM in and out, read groups, header lines and comments.

use_easy_reads

GROUP='@RG\tID:a\tSM:s\tPL:ILLUMINA'

# records FILE: prints the records with their tags sorted, since CRAM does not keep their order.
records() {
    samtools view -T "${2:-ref.fa}" "$1" | awk -F '\t' '{ for (i = 12; i <= NF; i++) print NR, $i; NF = 11; print NR, $0 }' | sort
}

# split_read NAME: prints, as FASTQ, a read that has a primary and a supplementary alignment.
split_read() { fastq "$1" "$(bases NC_001416.1:1001-1080)$(minus NC_001416.1:9001-9060)"; }

test_every_format_has_the_same_records() {
    "$BUILD/make-reads" lambda.fa ont 3 1500 1 long.fq
    { paste - - - - <r1.fq | paste - <(paste - - - - <r2.fq) | tr '\t' '\n' && cat long.fq && split_read split && fastq empty ''; } >all.fq
    align -p -R "$GROUP" ref.fa all.fq
    align -p -R "$GROUP" -o out.bam -K 10000 ref.fa all.fq
    align -p -R "$GROUP" -o out.cram ref.fa all.fq
    samtools quickcheck out.bam out.cram
    cmp <(samtools view -h --no-PG out.bam | grep -v '^@PG') <(grep -v '^@PG' out.sam)
    cmp <(records out.cram) <(records out.sam)
    equal "$(samtools view -c -r a out.bam)" "$(samtools view -c out.sam)"
    # htslib writes the same uncompressed bytes, though its BGZF blocks end elsewhere.
    cmp <(gzip -dc out.bam) <(samtools view -h --no-PG out.bam | samtools view -b --no-PG | gzip -dc)
}

test_the_level_changes_only_the_size() {
    local level
    for level in 0 1 9; do align --level $level -o $level.bam lambda.fa r1.fq; done
    cmp <(samtools view 0.bam) <(samtools view 9.bam)
    (($(wc -c <0.bam) > $(wc -c <1.bam) && $(wc -c <1.bam) > $(wc -c <9.bam)))
    refused 2 "--level: '10' is not" --level 10 lambda.fa r1.fq
}

test_cram_refers_to_the_bases_that_were_mapped_to() {
    mkdir folder temporary
    samtools faidx lambda.fa # or the two readers below would both write the index
    cp lambda.fa folder/ref.fa
    printf 'NC_001416.1\t48502\t0\t50\t51\n' >folder/ref.fa.fai
    align lambda.fa r1.fq
    align --temp-dir temporary -o stale.cram folder/ref.fa r1.fq
    align --temp-dir temporary -o piped.cram <(gzip <lambda.fa) r1.fq
    equal "$(find folder temporary -type f | sort | xargs)" "folder/ref.fa folder/ref.fa.fai"
    cmp <(records stale.cram lambda.fa) <(records out.sam lambda.fa)
    cmp <(records piped.cram lambda.fa) <(records out.sam lambda.fa)
    equal "$(samtools view -H piped.cram | grep -o 'M5:.*')" "$(samtools dict lambda.fa | grep -o 'M5:[0-9a-f]*')"
    sed '/^>/!y/T/U/' lambda.fa >rna.fa
    align -o rna.cram rna.fa r1.fq
    cmp <(samtools view rna.cram | cut -f 1-11) <(samtools view out.sam | cut -f 1-11)
    refused 2 'CRAM keeps = and X as M' --format cram --eqx lambda.fa r1.fq
    refused 3 'nowhere: cannot keep a temporary file' --format cram --temp-dir nowhere lambda.fa r1.fq
}

test_a_failed_stream_has_no_end_block() {
    local format
    head -c -20 r1.fq >bad.fq
    for format in bam cram; do
        if "$VARIANT/wfagpu" align --device "$DEVICE" -K 1000 --format $format lambda.fa bad.fq >stream; then false; fi
        [[ -s stream ]]
        if samtools quickcheck stream; then false; fi
    done
}

test_unaligned_reads_keep_their_groups_and_tags() {
    local tags=$'RG:Z:x\tXf:f:0.1234567\tXB:B:s,-1,10,13,254\tXZ:Z:ends in a space '
    align ref.fa r1.fq r2.fq
    columns 1-11 >expected
    {
        printf '@RG\tID:x\tSM:s\n@PG\tID:wfagpu\tPP:wfagpu\n'
        samtools import r1.fq r2.fq | samtools view | sed "s/\$/\tNM:i:77\t$tags/"
    } >reads.sam
    samtools view -b --no-PG -o reads.bam reads.sam
    samtools view -C --no-PG -o reads.cram reads.sam
    align ref.fa - <reads.cram
    cmp <(columns 1-11) expected
    align -K 1000 -o out.bam ref.fa reads.bam
    samtools view -h --no-PG -o out.sam out.bam
    cmp <(columns 1-11) expected
    equal "$(grep -c "	${tags/567/57}\$" out.sam) $(grep -c NM:i:77 out.sam)" "1200 0"
    equal "$(samtools view -c -e '[Xf] > 0.1234566 && [Xf] < 0.1234568' out.bam)" 1200
    equal "$(grep -E '^@(RG|PG)' out.sam | cut -f 1-4 | tr '\t\n' ' ,')" "@RG ID:x SM:s,@PG ID:wfagpu PP:wfagpu,@PG ID:wfagpu.1 PN:wfagpu VN:$("$VARIANT/wfagpu" --version | cut -d " " -f 2),"
    grep -q $'\tPP:wfagpu$' out.sam
    align -R "$GROUP" ref.fa reads.bam
    equal "$(grep -c 'RG:Z:a' out.sam) $(grep -c -e 'RG:Z:x' -e 'ID:x' out.sam)" "1200 0"
}

# unaligned NAME FLAGS BASES [QUALITIES]
unaligned() { printf '%s\t%s\t*\t0\t0\t*\t*\t0\t0\t%s\t%s\n' "$1" "$2" "$3" "${4:-${3//?/I}}"; }

# They take 150 MB, and a record may have 64 MiB.
test_a_read_in_bam_may_have_any_number_of_secondary_records() {
    local read
    read=$(bases NC_001416.1:1-10000)
    {
        unaligned first 4 "${read:0:100}"
        head -n 10000 < <(yes "$(unaligned first 260 "$read")")
        unaligned second 4 "${read:100:100}"
    } | samtools view -u | align ref.fa -
    equal "$(columns 1,4)" "first 1,second 101,"
}

test_flags_pair_unaligned_reads() {
    local left right
    left=$(bases NC_001416.1:101-160) right=$(minus NC_001416.1:301-360)
    {
        unaligned backwards 141 "$right" && unaligned backwards 77 "$left"
        unaligned own.1 77 "$left" && unaligned own.2 141 "$right"
        unaligned twice 4 "$left" && unaligned twice 516 "$right" '*'
        unaligned orphan 77 "$left" && unaligned other 260 "$left" && unaligned empty 4 '*' '*'
    } | samtools view -b -o reads.bam
    align lambda.fa reads.bam
    equal "$(columns 1,2,4)" "backwards 99 101,backwards 147 301,own 99 101,own 147 301,twice 0 101,twice 528 301,orphan 0 101,empty 4 0,"
    equal "$(samtools view -f 512 out.sam | cut -f 11)" '*'
    grep -q 'warning: 1 paired reads had no mate' err
    pairs --mode infix --format sam <(samtools faidx ref.fa NC_001416.1:1-200) reads.bam
    equal "$(samtools view out.sam | cut -f 11 | cut -c 1 | tr -d '\n')" 'IIIII*I*'
}

test_unpaired_reads_in_bam_are_mapped_once() {
    unaligned r 4 "$(bases NC_001416.1:101-160)" | samtools view -b -o reads.bam
    align --stats stats.json --time-kernels lambda.fa reads.bam
    equal "$(grep -c '"pack_reads": {"launches": 1,' stats.json) $(columns 4)" "1 101,"
}

test_aligned_reads_are_mapped_afresh_or_refused() {
    align -o first.bam ref.fa r1.fq r2.fq
    align ref.fa first.bam
    cmp <(samtools view out.sam) <(samtools view first.bam)
    samtools sort -o sorted.bam first.bam
    refused 2 'sorted.bam: record 1: .*sorted by position.*samtools collate' ref.fa sorted.bam
    refused 2 'first.bam: this is BAM' first.bam r1.fq
    refused 2 'this is SAM' ref.fa <(samtools view -h first.bam)
}

test_no_comment_doubles_a_tag() {
    fastq $'long de:f:0.5\tcs:Z::5\ttp:A:S\tcg:Z:5M' "$(bases NC_001416.1:1001-2000)" >reads.fq
    align -C --cs lambda.fa reads.fq
    equal "$(columns 16-)" 'de:f:0 cs:Z::1000 tp:A:S cg:Z:5M,'
    align -C --format paf lambda.fa reads.fq
    equal "$(columns 15-)" 'tp:A:P cg:Z:1000M de:f:0 cs:Z::5,'
}

test_comments_become_tags() {
    local read
    read=$(bases NC_001416.1:101-160)
    {
        fastq 'a 1:N:0:ACGT' "$read"
        fastq $'b BC:Z:AC GT\tXi:i:-5\tXf:f:1.5e3\tXB:B:C,1,2\tXH:H:1F\tXA:A:c\tNM:i:9  ' "$read"
        fastq $'c\tXi:i:x\tXi:i:1\tXi:i:2\tCO:Z:own\tXB:B:c,200\t\x01' "$read"
    } >reads.fq
    align -C lambda.fa reads.fq
    equal "$(columns 12,16-)" 'NM:i:0 CO:Z:1:N:0:ACGT,NM:i:0 BC:Z:AC GT Xi:i:-5 Xf:f:1500 XB:B:C,1,2 XH:H:1F,NM:i:0 Xi:i:1 CO:Z:Xi:i:x Xi:i:2 own XB:B:c,200 \x01,'
    align -y --format paf lambda.fa reads.fq
    equal "$(head -n 1 out.sam | cut -f 17)" CO:Z:1:N:0:ACGT
    align lambda.fa reads.fq
    equal "$(columns 16-)" ,,,
}

test_methylation_tags_stay_true() {
    split_read $'r run=1 MM:Z:C+m,0;\tML:B:C,200' >reads.fq
    align lambda.fa reads.fq
    equal "$(grep -c 'warning.*methylation.*-C' err) $(columns 6 | tr -cd H)" "1 H"
    align -C lambda.fa reads.fq
    equal "$(grep -c warning err) $(columns 6 | tr -cd HS) $(grep -c $'MM:Z:C+m,0;\tML:B:C,200\tCO:Z:run=1$' out.sam)" "0 SS 2"
}

test_shifted_qualities_get_a_warning() {
    sed '4~4{s/./h/g; s/^./B/}' r1.fq >old.fq
    align lambda.fa old.fq
    equal "$(grep -c 'warning.*Phred+64' err)" 1
    sed '4~4{s/./h/g; s/^./~/}' r1.fq >hifi.fq
    for reads in r1.fq hifi.fq; do
        align lambda.fa $reads
        equal "$(grep -c warning err)" 0
    done
}

test_read_groups_and_header_lines() {
    printf '@CO\tone\r\n\r\n@RG\tID:other\r\n' >lines.txt
    align -R $'@RG\tID:a b\\tDS:C:\\data\n' -H lines.txt -H '@CO\ttwo\n@RG\tID:other' lambda.fa r1.fq
    equal "$(grep -E '^@(RG|CO)' out.sam | tr '\t\n' ' ,')" '@RG ID:a b DS:C:\data,@RG ID:other,@CO one,@CO two,'
    equal "$(samtools view -c -r 'a b' out.sam)" 600
    refused 2 'read-group: it must be one line' -R 'ID:a' lambda.fa r1.fq
    refused 2 'read-group: it must be one line' -R '@RG\tID:a\n@SQ\tSN:x\tLN:1' lambda.fa r1.fq
    refused 2 'no tab follows @RG' -R '@RGtID:a' lambda.fa r1.fq
    refused 2 'the @RG line has no ID' -R '@RG\tSM:a' lambda.fa r1.fq
    refused 2 "'SM:' is not a tag with a value" -R '@RG\tID:a\tSM:\tPL:x' lambda.fa r1.fq
    refused 2 'has ID twice' -R '@RG\tID:a\tID:b' lambda.fa r1.fq
    refused 2 "two @RG lines have the ID 'a'" -R '@RG\tID:a' -H '@RG\tID:a\tSM:s' lambda.fa r1.fq
    refused 2 "r1.fq: '@r0.* starts with none of" -H r1.fq lambda.fa r1.fq
    refused 2 'both an input and an output' -H lines.txt -o lines.txt lambda.fa r1.fq
}

# The stray tag comes after more reads than are sampled for the other warnings.
test_a_read_group_that_the_header_lacks_gets_a_warning() {
    { printf '>r RG:Z:a\nN\n%.0s' {1..2001} && printf '>stray RG:Z:b\nN\n'; } >reads.fa
    align -C -H '@RG\tID:a' lambda.fa reads.fa
    equal "$(grep -c "warning: .*no @RG line for 'b'" err)" 1
    tail -n 4 reads.fa | align -C -H '@RG\tID:b\n@RG\tID:a' lambda.fa -
    equal "$(grep -c warning err)" 0
}

test_given_contig_lines_replace_ours() {
    align ref.fa r1.fq r2.fq
    samtools view out.sam >expected
    samtools dict ref.fa | tac >backwards.dict
    align -H backwards.dict -o out.bam ref.fa r1.fq r2.fq
    cmp <(samtools view -H out.bam | grep '^@SQ') <(grep '^@SQ' backwards.dict)
    cmp <(samtools view out.bam) expected
    refused 2 "lack the reference's 'NC_001416.1'" -H '@SQ\tSN:chr1\tLN:48502' lambda.fa r1.fq
    refused 2 'has 100 bases there, but 48502' -H '@SQ\tSN:NC_001416.1\tLN:100' lambda.fa r1.fq
    refused 2 'but the reference has 1 contigs' -H backwards.dict lambda.fa r1.fq
}

test_a_dangling_link_stays_a_link() {
    mkdir folder
    ln -s ../real.sam folder/link.sam
    align -o folder/link.sam lambda.fa r1.fq
    [[ -L folder/link.sam && -s real.sam ]]
}

test_a_cigar_of_over_65535_operations_is_whole() {
    awk 'BEGIN { srand(1); print ">t"; for (i = 0; i < 70000; i++) printf "%s", substr("CGT", int(3 * rand()) + 1, 1); print "" }' >target.fa
    sed '2s/\(.\)./\1A/g' target.fa >query.fa
    pairs -g 1,9,9 --band 4 --format sam target.fa query.fa
    pairs -g 1,9,9 --band 4 --format bam -o out.bam target.fa query.fa
    equal "$(columns 6 | tr -cd =X | wc -c)" 70000
    cmp <(samtools view out.bam) <(samtools view out.sam)
}

test_pairs_take_u_for_t_but_not_in_a_protein() {
    pairs <(printf '>t\nACGTT\n>t\nMETAL\n') <(printf '>q\nACGuU\n>q\nMEUAL\n')
    equal "$(cut -f 4 out.sam | xargs)" "5= 2=1X2="
}
