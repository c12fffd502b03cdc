# shellcheck shell=bash
# --explain and --time-kernels, which look into the mapper without changing what it does.

# explained PATTERN: the explanation has such a line.
explained() { grep -Eq "^  $1" err || { echo "no '$1' in: $(cat err)" >&2 && false; }; }

test_a_short_read_is_explained() {
    fastq gapped "$(minus NC_001416.1:1074-1153)$(minus NC_001416.1:1001-1070)" >reads.fq
    fastq other "$(bases NC_001416.1:3001-3100)" >>reads.fq
    align --quiet --explain gapped lambda.fa reads.fq
    equal "$(grep -v '^  ' err)" "gapped: 150 bases, mapped as a short read, seed length 12
reported: primary, NC_001416.1:1001-1153 -, AS 141, NM 3, MAPQ 60"
    explained 'seed: read [0-9]+-[0-9]+ -, full hits 1, partial hits 0, followed 1$'
    explained 'pigeonhole filter: .* so every seed is looked up'
    explained 'ungapped extension: NC_001416.1:1001-107. -, read [78].-150, score 7.$'
    explained 'chain: chain score 141, extended with gaps: NC_001416.1:1001-1153 -, read 1-150, score 141$'
    explained 'candidate 1: NC_001416.1:1001-1153 -, read 1-150, score 141, with clip penalties 141$'
    explained 'chosen as primary: candidate 1, MAPQ 60, lead 137.0, suboptimal alignments 0, excess loss 0, repetitive seeds 0%$'
}

test_a_rescued_mate_is_explained() {
    { fastq p/1 "$(bases NC_001416.1:5001-5100)" && fastq p/2 "$(minus NC_001416.1:5301-5400 | diverged)"; } >reads.fq
    align --quiet --explain p/2 -p -I 400,50 lambda.fa reads.fq
    equal "$(grep -v '^  ' err | cut -d : -f 1 | xargs)" "p/1 p/2 insert size reported for /1 reported for /2"
    grep -q '^insert size: -I 400,50,600,200$' err
    grep -q '^reported for /2: primary, NC_001416.1:5301-5400 -, AS 55, NM 9, MAPQ [0-9]*, in a proper pair$' err
    explained 'pigeonhole filter: the best alignment loses 0, .* so seeding ends'
    sed -i '1,/^p.2/d' err
    explained 'mate rescue: NC_001416.1:5101-5600 -, ungapped extensions 1$'
    explained 'candidate 1: NC_001416.1:5301-5400 -, .* pair score 155.0$'
}

test_a_long_split_read_is_explained() {
    fastq split "$(bases NC_001416.1:1001-1700)$(minus NC_001416.1:30001-30500)" >reads.fq
    align --quiet --explain split lambda.fa reads.fq
    equal "$(grep -c '^  subsequence: ' err) $(grep -c '^  chain: ' err)" "5 2"
    explained 'chosen as primary: candidate 1, MAPQ 60, .* limit from chaining and divergence 60$'
    explained 'candidate 2: NC_001416.1:30001-3050. -, read (69|70).-1200'
    explained 'chosen as supplementary: candidate 2, MAPQ 60'
}

test_caps_and_unmapped_reads_are_explained() {
    local i unit
    unit=$(bases NC_001416.1:1001-1150)
    for i in {1..100}; do printf '>copy%d\n%s\n' "$i" "$unit"; done >copies.fa
    { fastq repeat "$unit" && fastq foreign "$(bases NC_001416.1:9001-9150)" && fastq weak "${unit::25}"; } >reads.fq
    align --explain repeat copies.fa reads.fq
    equal "$(grep -c '^  cap reached: ungapped extensions kept' err)" 1
    explained 'cap reached: secondary alignments reported, at most 5$'
    explained 'chosen as primary: candidate [0-9]+, MAPQ 0, lead 0.0'
    align --explain foreign copies.fa reads.fq
    explained 'unmapped: no alignment has the score of 20'
    align --explain weak copies.fa reads.fq
    explained "unmapped: the primary's score is under 30"
}

test_explaining_changes_no_record_and_agrees_with_them() {
    local name
    head -n 200 r1.fq >1.fq && head -n 200 r2.fq >2.fq
    expected ref.fa 1.fq 2.fq >expected.sam
    name=$(awk '!/^@/ && !($2 % 8 >= 4) && $5 < 60 { print $1; exit }' expected.sam)
    align --quiet -K 3k --explain "$name" ref.fa 1.fq 2.fq
    gives_same expected.sam
    equal "$(sed -n 's/^reported for ..: primary, .*MAPQ \([0-9]*\).*/\1/p' err | xargs)" "$(awk -v name="$name" '$1 == name && $2 < 256 { print $5 }' out.sam | xargs)"
    "$BUILD/wfagpu" align --device cpu --quiet --explain "$name" ref.fa 1.fq 2.fq 2>&1 >/dev/null | cmp - err
}

test_explaining_a_missing_read_warns() {
    fastq read1 "$(bases NC_001416.1:1001-1100)" >reads.fq
    align --explain read lambda.fa reads.fq
    grep -q "^wfagpu: warning: --explain: no read is named 'read';" err
    align --explain read1/1 lambda.fa reads.fq
    grep -q 'no read is named' err
}

# launches KERNEL: from stats.json, which must be JSON.
launches() { python3 -c 'import json, sys; print(json.load(open("stats.json"))["kernels"][sys.argv[1]]["launches"])' "$1"; }

test_kernels_are_timed_on_request() {
    head -n 40 r1.fq >reads.fq
    expected lambda.fa reads.fq >expected.sam
    align --stats stats.json lambda.fa reads.fq
    equal "$(grep -c kernels stats.json)" 0
    align --time-kernels --stats stats.json lambda.fa reads.fq
    gives_same expected.sam
    equal "$(launches seed_reads) $(launches store_entries)" "1 256"
    grep -E '"seed_reads": .*"seconds": [0-9.]*[1-9]' stats.json
    pairs --time-kernels --stats stats.json reads.fq reads.fq
    equal "$(launches align_narrow_pairs)" 1
    search --time-kernels --stats stats.json <(echo ACGTAC) lambda.fa
    equal "$(launches scan_text)" 1
    refused 2 '--time-kernels needs --stats' --time-kernels lambda.fa reads.fq
}
