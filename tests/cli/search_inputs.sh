# shellcheck shell=bash
# wfagpu search: the encodings and formats that it reads, and the input that it refuses.

export COMMAND=search

test_patterns_in_any_encoding() {
    local file
    printf 'caf\xc3\xa9\nau lait\n' >clean.txt
    search clean.txt clean.txt
    mv out.sam expected.bed
    equal "$(wc -l <expected.bed)" 2
    printf '\xef\xbb\xbf\r\ncaf\xc3\xa9\r\n\r\nau lait' >crlf.txt
    tr '\n' '\r' <clean.txt >cr.txt
    iconv -f UTF-8 -t UTF-16LE crlf.txt >little.txt
    iconv -f UTF-8 -t UTF-16BE crlf.txt | gzip >big.txt
    for file in crlf.txt cr.txt little.txt big.txt; do
        search $file clean.txt
        cmp out.sam expected.bed
    done
    search - clean.txt <little.txt
    cmp out.sam expected.bed
    search --pattern-lines -c <(echo '>NC_') lambda.fa --as text
    equal "$(cut -f 2 out.sam)" 1
}

test_texts_in_any_form() {
    local tool file
    printf 'GGATCC\nTTTTTTT\n' >sites.txt
    for file in ref.fa r1.fq; do
        search sites.txt $file
        mv out.sam expected.bed
        test -s expected.bed
        for tool in gzip bgzip zstd bzip2 xz; do
            { head -n 400 $file | $tool -c && tail -n +401 $file | $tool -c; } >packed
            search -K 7k sites.txt packed
            cmp out.sam expected.bed
        done
        { printf '\xef\xbb\xbf\r\n' && sed 's/$/\r/' $file; } >windows
        search -K 7k sites.txt windows
        cmp out.sam expected.bed
        tr '\n' '\r' <$file | search -K 7k sites.txt -
        cmp out.sam expected.bed
    done
    search -c sites.txt /dev/null
    equal "$(cut -f 2 out.sam | xargs)" "0 0"
}

test_reads_in_bam_and_cram() {
    local format
    echo GATC >site.txt
    expected ref.fa r1.fq >mapped.sam
    search site.txt <(sed '1~4s|/1$||' r1.fq)
    mv out.sam expected.bed
    for format in bam cram; do
        samtools view -O $format -T "$PWD/ref.fa" -o packed mapped.sam
        search site.txt - <packed
        cmp out.sam expected.bed
        head -c -"$([[ $format == bam ]] && echo 28 || echo 38)" packed >no_end
        head -c -200 packed >short
        refused 2 'no_end: truncated .*AM: the end block is missing' --format bed site.txt no_end
        refused 2 'short: record [0-9]+: the data is truncated' --format bed site.txt short
    done
}

# refused_bed MESSAGE_PATTERN ARGUMENTS...
refused_bed() { refused 2 "$1" --format bed "${@:2}"; }

test_bad_patterns() {
    printf '\r\n\n' >blank.txt
    refused_bed 'blank.txt: there are no patterns' blank.txt ref.fa
    refused_bed 'there are no patterns' <(echo ' ') ref.fa
    refused_bed "line 2: the pattern has 'g', which is no hex digit" --hex <(printf 'ff\r\nfg') ref.fa
    refused_bed 'line 1: a byte needs two hex digits' --hex <(echo 'f ff') ref.fa
    refused_bed 'line 3: with 4 mismatches, a pattern of 4 letters would match everywhere$' -m 4 <(printf 'ACGTA\n\nACGT') ref.fa
    refused_bed "line 1: the pattern has ',', which is no nucleotide.*--as text" <(echo 'ACGT,primer') ref.fa
    refused_bed "line 1: the pattern has '1', which is no amino acid" <(echo 'MK1') <(printf '>p\nMKEL')
    refused_bed 'line 1: the FASTA record is empty' <(printf '>a\n>b\nAC') ref.fa
    refused_bed 'line 1: the pattern is over 1048576 letters long' <(yes A | tr -d '\n') ref.fa
    refused_bed 'the pattern is over 1048576 letters long; are the files in the right order' <(echo '>chr1' && yes ACGT) ref.fa
    refused_bed 'zip archive or a workbook' <(printf 'PK\3\4xl/') ref.fa
    refused_bed 'its UTF-16 is damaged' <(printf '\xff\xfeA\0C') ref.fa
    refused_bed 'patterns are lines or FASTA; are the files in the right order' r1.fq ref.fa
    refused 2 'line 3: an earlier pattern has this name' <(printf '>a\nAC\n>a\nGT') ref.fa
    refused_bed 'no line can hold it' --hex --lines <(echo 0a) ref.fa
}

test_damaged_texts() {
    local tool
    echo ACGT >p.txt
    refused_bed "record 2: its sequence has '7'.*--as text" -K 3 p.txt <(printf '>a\nAC\n>b\nAC7GT\n')
    refused_bed "record 1: its sequence has '>'" p.txt <(printf '>a\nAC>b\nGT\n')
    refused_bed "record 2: its sequence has ','.*--as text" p.txt <(fastq a AC && fastq b A,C)
    refused_bed 'record 3: the file ends inside this record.*--as text' p.txt <(head -n 10 r1.fq)
    refused_bed 'record 1: it has a hit, and no name' p.txt <(printf '>\nACGT')
    refused_bed 'record 1: its name is over' -c p.txt <(printf '>' && yes A | tr -d '\n')
    refused_bed 'p.txt: not FASTA or FASTQ' --records p.txt p.txt
    refused_bed 'p.txt: this is plain text, and --pam is for nucleotides' --pam NGG p.txt p.txt
    refused 2 "record 1: another record with a hit is also named 'NC_001416.1'" p.txt lambda.fa lambda.fa
    for tool in gzip zstd bzip2 xz; do
        $tool -c <lambda.fa | head -c -3 >short
        refused_bed "short: truncated $tool" p.txt short
        $tool -c <r1.fq | head -c -3 >short
        refused_bed "short: truncated $tool.*data$" p.txt short
    done
    search p.txt <(printf '\xff\xfeA\0C\0')
    grep 'UTF-16.*searched as they are' err
    echo '<html>404</html>' >page.fa
    search p.txt page.fa
    grep 'page.fa starts with neither' err
}

test_a_line_past_the_limit_is_refused() {
    truncate -s 513M long.txt
    echo needle >>long.txt
    refused_bed 'long.txt: a line is over 512 MiB long' --lines <(echo needle) long.txt
}

test_bad_search_usage() {
    refused_bed 'one or more files to search' ref.fa
    refused_bed '-v needs --lines or --records' -v ref.fa ref.fa
    refused_bed '-n needs --lines' -n ref.fa ref.fa
    refused_bed '--records takes one file' --records ref.fa r1.fq r2.fq
    refused_bed "-c counts each pattern's hits" -c --lines ref.fa ref.fa
    refused_bed 'do not go with options for sequence' --hex --pam NGG ref.fa ref.fa
    refused_bed "--pam: 'NXG' is not" --pam NXG ref.fa ref.fa
    refused_bed 'clean.fq.gz: text is written uncompressed' --records -o clean.fq.gz ref.fa r1.fq
    refused 2 'SAM and BAM hold hits in sequence' -c ref.fa ref.fa
}

test_a_small_search_is_silent_and_takes_the_cpu() {
    search --device auto --stats stats.json <(echo GAATTC) - <lambda.fa
    equal "$(wc -l <out.sam) $(cat err)" "10 "
    grep '"device": "CPU"' stats.json
    grep '"letters": 48502,' stats.json
}
