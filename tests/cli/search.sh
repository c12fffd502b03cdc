# shellcheck shell=bash
# wfagpu search: its results, beside grep's and seqkit's.

# shows: out.sam, whatever its format, on one line.
shows() { tr '\t\n' ' ,' <out.sam; }

# The probes are parts of lambda of 6 to 29 bases, every third from the other strand, and a palindrome.
write_probes() {
    local i region
    for i in {1..24}; do
        region=NC_001416.1:$((i * 1901))-$((i * 1902 + 4))
        printf '>probe%d\n%s\n' "$i" "$(if ((i % 3)); then bases "$region"; else minus "$region"; fi)"
    done >probes.fa
    printf '>EcoRI site\nGAA\nTTC\n' >>probes.fa
}

# same_as_seqkit MISMATCHES FILE
same_as_seqkit() {
    search -m "$1" -K 5k probes.fa "$2"
    seqkit locate -i --bed -m "$1" -f <(sed 's/ .*//' probes.fa) "$2" | cut -f 1-4,6 | sort >expected.bed
    cut -f 1-4,6 out.sam | sort | cmp - expected.bed
    test -s expected.bed
}

test_sequence_hits_equal_seqkit() {
    write_probes
    same_as_seqkit 0 ref.fa
    same_as_seqkit 1 lambda.fa
    same_as_seqkit 0 r1.fq
    search --records probes.fa r1.fq
    seqkit grep -s -f <(seqkit seq -s -w 0 probes.fa) r1.fq | cmp - out.sam
}

test_lines_equal_grep() {
    local flags
    cat "$TESTS"/cli/*.sh >a.txt
    printf 'no\r\nthe\0nul\n\n\xff end without a newline, with the' >b.txt
    printf 'the\r\n\r\n  fi\r\n>\r\n\xff e\r\n#\r\nthe\r\nLAUNCH\n\0n' >patterns.txt
    tr -d '\r' <patterns.txt | grep -av '^$' >clean.txt
    # shellcheck disable=SC2086 # the flags are a list of words
    for flags in "" -n -v "-n -v" "-i -n" -H -l "-l -v"; do
        search --lines -K 3k $flags patterns.txt a.txt b.txt lambda.fa
        grep -aF $flags -f clean.txt a.txt b.txt lambda.fa | cmp - out.sam
    done
    search --lines -H patterns.txt - <b.txt
    grep -aFH -f clean.txt <b.txt | cmp - out.sam
}

test_text_hits_and_counts() {
    printf 'aba\nabsent\n\\\nb\ta\naba\n a\n' >patterns.txt
    printf 'ababa b\ta\\ a' >'x y.txt'
    printf 'ABA' >z.txt
    search patterns.txt 'x y.txt' z.txt
    equal "$(shows)" 'x y.txt 0 3 aba 0 .,x y.txt 2 5 aba 0 .,x y.txt 6 9 b\ta 0 .,x y.txt 9 10 \\ 0 .,x y.txt 10 12  a 0 .,'
    search -c -i patterns.txt 'x y.txt' z.txt
    equal "$(shows)" 'aba 3,absent 0,\\ 1,b\ta 1, a 1,'
    search -c -H <(echo aba) 'x y.txt' z.txt 'x y.txt'
    equal "$(shows)" 'aba 2 x y.txt,aba 0 z.txt,aba 2 x y.txt,'
    mv z.txt $'new\nline'
    search -H -m 1 <(echo ABC) $'new\nline'
    equal "$(shows)" 'new\x0aline 0 3 ABC 1 . new\x0aline,'
}

test_byte_signatures() {
    printf '1f8b\n0x00 0x00\n00 0A\n' >signatures.txt
    printf '>\0\0\0\n' >data.bin
    gzip -n <data.bin >data.gz
    search --hex signatures.txt data.bin
    equal "$(shows)" 'data.bin 1 3 0x00 0x00 0 .,data.bin 2 4 0x00 0x00 0 .,data.bin 3 5 00 0A 0 .,'
    search --hex signatures.txt data.gz
    equal "$(head -n 1 out.sam | cut -f 2-4)" $'0\t2\t1f8b'
    search --hex --as text -c signatures.txt data.gz
    equal "$(shows)" '1f8b 0,0x00 0x00 2,00 0A 1,'
}

test_strands_codes_and_pams() {
    printf '>one two\nttGAAT\nUCnAC\n>empty\n>2\nCCATTTTAGGRG\n' >text.fa
    search <(printf 'GAATTC\n TCNA \nTCAA\nACCC\nGRG\nTCNA\n') text.fa
    equal "$(shows)" 'one 0 4 TCNA 0 -,one 0 4 TCAA 0 -,one 2 8 GAATTC 0 +,one 2 8 GAATTC 0 -,one 6 10 TCNA 0 +,2 9 12 GRG 0 +,'
    search --pam NGG -m 1 <(echo TTTA) text.fa
    equal "$(shows)" '2 3 10 TTTA 1 +,'
    search --pam NGG <(echo AAAA) text.fa
    equal "$(shows)" '2 0 7 AAAA 0 -,'
    search -P -c <(echo GAATTC) text.fa text.fa
    equal "$(shows)" 'GAATTC 2,'
}

test_protein_is_literal() {
    printf '>p\nMKRGDELFIPQ\nngdkdel*\n' >protein.fa
    search <(printf 'RGD\nKDEL*\nHCY\nQN\n') protein.fa
    equal "$(shows)" 'p 2 5 RGD 0 .,p 10 12 QN 0 .,p 14 19 KDEL* 0 .,'
    search -c <(echo GAT) protein.fa <(printf '>n\nATC\n') <(echo GATGAT)
    equal "$(shows)" 'GAT 3,'
}

test_records_keep_mates_together() {
    { fastq a/1 ACGTAC && fastq a/2 TTTTTT && fastq b CCCCCC && fastq c/1 TTTTTT && fastq c/2 GTACGT && fastq d/1 AAA && fastq d/2 ""; } >in.fq
    echo ACGTAC >adapter.txt
    search --records -p -K 1 adapter.txt in.fq
    equal "$(grep '^@' out.sam | xargs)" '@a/1 @a/2 @c/1 @c/2'
    search --records -p -v adapter.txt in.fq
    { fastq b CCCCCC && fastq d/1 AAA && fastq d/2 ""; } | cmp - out.sam
}

test_hits_as_alignments() {
    write_probes
    printf '>long\n%s\n' "$(bases NC_001416.1:101-500)" >>probes.fa
    search -m 1 probes.fa lambda.fa
    cut -f 1,2,4,5,6 out.sam >expected.txt
    search -m 1 -K 2k --format sam probes.fa lambda.fa
    samtools calmd out.sam lambda.fa 2>calmd.err >/dev/null
    equal "$(cat calmd.err)" ""
    samtools view out.sam | awk -v OFS='\t' '{ print $3, $4 - 1, $1, substr($12, 6), $2 % 32 ? "-" : "+" }' | cmp - expected.txt
    equal "$(grep '^@SQ' out.sam | cut -f 2,3) $(samtools view -c -F 256 out.sam)" $'SN:NC_001416.1\tLN:48502 26'
    search -K 2k --format bam <(bases NC_001416.1:101-500) ref.fa
    samtools index out.sam
    equal "$(samtools view out.sam NC_001416.1:200-200 | cut -f 1,4,6)" $'line_1\t101\t400M'
}

test_first_hits() {
    local status=0
    echo needle >needle.txt
    search -l needle.txt needle.txt r1.fq --as text needle.txt
    equal "$(shows)" 'needle.txt,needle.txt,'
    search -q needle.txt <(yes needle)
    equal "$(cat out.sam err)" ""
    mkfifo stalled
    exec 3<>stalled
    { echo needle && head -c 2100k /dev/zero; } >&3 &
    search -q --device auto -t 4 needle.txt stalled
    "$VARIANT/wfagpu" search --device "$DEVICE" -q needle.txt lambda.fa.fai ref.fa.fai 2>err || status=$?
    equal $status 2
    "$VARIANT/wfagpu" search --device "$DEVICE" -q needle.txt ref.fa.fai || status=$?
    equal $status 1
    { cat lambda.fa && head -c 3M /dev/zero | tr '\0' N && echo 'damage, far past the hit'; } >damaged.fa
    COMMAND=search refused 2 'record 1: its sequence has' --format bed -l -K 1k <(bases NC_001416.1:1-20) <(cat lambda.fa && echo 'near, damage')
    search -l -K 10M <(bases NC_001416.1:1-20) damaged.fa lambda.fa
    equal "$(shows)" 'damaged.fa,lambda.fa,'
}

# A hit of each of 50 patterns at every byte is 40 MB of BED, which no batch may hold.
test_a_hit_at_every_byte() {
    head -c 20000 /dev/zero | tr '\0' A >a.txt
    awk 'BEGIN { for (i = 1; i <= 50; i++) print a = a "A" }' >nested.txt
    search -K 10k nested.txt a.txt
    awk '$2 != start { start++; size = 0 } $3 != start + ++size || length($4) != size { exit 1 } END { exit NR != 998775 }' out.sam
    search -c nested.txt a.txt
    equal "$(sed -n '1p; $p' out.sam | cut -f 2 | xargs)" '20000 19951'
}
