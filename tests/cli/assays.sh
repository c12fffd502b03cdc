# shellcheck shell=bash
# Bisulfite, ancient DNA, small RNA, assemblies and circular contigs.

L=NC_001416.1

# tag NAME: prints that tag's value in each record, all on one line.
tag() { grep -v ^@ out.sam | grep -o "	$1:.:[^	]*" | cut -c 7- | xargs; }

# Converts every C but those of CpG.
converted() { sed 's/CG/xG/g; s/C/T/g; s/x/C/g'; }
reversed() { rev | tr ACGT TGCA; }

# Picard and variant callers take NM and MD for the differences from the real reference.
has_true_differences() { equal "$(samtools calmd out.sam "$1" 2>&1 >/dev/null)" ""; }

# bisulfite_pairs: 1.fq and 2.fq get a directional pair from each strand of one fragment.
bisulfite_pairs() {
    local top bottom
    top=$(bases $L:1001-1300 | converted) bottom=$(minus $L:1001-1300 | converted)
    { fastq top "${top:0:100}" && fastq bottom "${bottom:0:100}"; } >1.fq
    { fastq top "$(reversed <<<"${top:200}")" && fastq bottom "$(reversed <<<"${bottom:200}")"; } >2.fq
}

test_bisulfite_pairs_of_both_strands_map_without_loss() {
    bisulfite_pairs
    align --bisulfite ref.fa 1.fq 2.fq
    equal "$(columns 2,4-6)" "99 1001 60 100M,147 1201 60 100M,83 1201 60 100M,163 1001 60 100M,"
    equal "$(tag AS) $(tag XR) $(tag XG) $(tag YD)" "100 100 100 100 CT GA CT GA CT CT GA GA f f r r"
    equal "$(columns 10 | cut -d , -f 1)" "$(sed -n 2p 1.fq)"
    has_true_differences ref.fa
}

test_each_kind_of_bisulfite_library() {
    bisulfite_pairs
    align --bisulfite=pbat ref.fa 2.fq 1.fq
    equal "$(tag AS) $(tag XR) $(tag XG)" "100 100 100 100 GA CT GA CT CT CT GA GA"
    align --bisulfite=non-directional ref.fa <(cat 1.fq 2.fq) <(cat 2.fq 1.fq)
    equal "$(tag XR) $(tag XG)" "CT GA CT GA GA CT GA CT CT CT GA GA CT CT GA GA"
    align --bisulfite=non-directional ref.fa <(cat 1.fq 2.fq)
    equal "$(columns 4,6) $(tag XR)" "1001 100M,1201 100M,1201 100M,1001 100M, CT CT GA GA"
    refused 2 "'both' is not directional, pbat or non-directional" --bisulfite=both ref.fa 1.fq
    refused 2 'takes no preset for RNA' --bisulfite -x splice:sr ref.fa 1.fq
}

test_xm_calls_each_context_on_both_strands() {
    local left right
    left=$(bases $L:2001-2050 | tr CG AT) right=$(bases $L:2051-2100 | tr CG TA)
    printf '>r\n%s\n' "$left$(bases $L:1-40 | tr C A)ACGACAGACAAACGACAGACAAACNAA$right" >contexts.fa
    { fastq top "$(bases $L:1-40 | tr C A)ACGACAGACAAATGATAGATAAACAAA${right:0:20}" &&
        fastq bottom "$(reversed <<<"$(bases $L:1-40 | tr C A)ACGACAGACAAACAACAAACAAACAAA${right:0:20}")"; } >reads.fq
    align --bisulfite contexts.fa reads.fq
    equal "$(tag XM | tr ' ' '\n' | cut -c 41-67 | xargs)" ".Z..X...H...z..x...h...U... ..Z...X......z...x........."
}

test_xm_has_a_letter_for_each_base_of_seq() {
    fastq split "$(bases $L:3001-3060 | converted)AAGA$(bases $L:3061-3120 | converted)$(bases $L:9001-9070 | converted)" >reads.fq
    align --bisulfite ref.fa reads.fq
    equal "$(columns 6 | tr -d '0-9')" "MIMS,HM,"
    equal "$(tag XM | awk '{ print length($1), length($2) }')" "$(columns 10 | awk -F , '{ print length($1), length($2) }')"
    equal "$(tag XM | tr -d '.hxZ ')" ""
}

test_a_c_of_the_read_does_not_match_a_t() {
    local copy
    copy=$(bases $L:5001-5100)
    printf '>with_t\n%s\n>with_c\n%s\n' "${copy/CG/TG}" "$copy" >copies.fa
    fastq r "$(converted <<<"$copy")" >reads.fq
    align --bisulfite copies.fa reads.fq
    equal "$(columns 3) $(tag AS) $(tag XS)" "with_c, 100 95"
}

test_a_long_bisulfite_read() {
    fastq r "$(minus $L:1001-4000 | converted)" >reads.fq
    align --bisulfite ref.fa reads.fq
    equal "$(columns 2,4,6) $(tag AS) $(tag XG)" "16 1001 3000M, 6000 GA"
}

test_duplicates_are_told_apart_by_the_converted_strand() {
    bisulfite_pairs
    align --bisulfite --mark-duplicates ref.fa <(cat 1.fq && sed 's/^@top/@again/;4q' 1.fq) <(cat 2.fq && sed 's/^@top/@again/;4q' 2.fq)
    equal "$(samtools view -f 1024 out.sam | cut -f 1 | xargs)" "again again"
}

test_converted_reads_get_a_warning_that_names_the_kind() {
    awk 'NR % 4 == 2 { gsub(/C/, "T") } 1' easy1.fq >1.fq
    awk 'NR % 4 == 2 { gsub(/G/, "A") } 1' easy2.fq >2.fq
    advice() { align "$@" && sed -n 's/.*warning: most reads.*give //p' err; }
    equal "$(advice ref.fa 1.fq 2.fq) $(advice ref.fa 2.fq) $(advice ref.fa <(cat 1.fq 2.fq))" \
        "--bisulfite --bisulfite=pbat --bisulfite=non-directional"
    equal "$(advice ref.fa easy1.fq)$(advice --bisulfite ref.fa 1.fq)" ""
}

test_the_wrong_kind_of_bisulfite_library_gets_a_warning() {
    awk 'NR % 4 == 2 { gsub(/C/, "T") } 1' easy1.fq >1.fq
    awk 'NR % 4 == 2 { gsub(/G/, "A") } 1' easy2.fq >2.fq
    advice() { align "$@" && sed -n 's/.*opposite conversion.*give --bisulfite=//p' err; }
    equal "$(advice --bisulfite ref.fa 2.fq 1.fq) $(advice --bisulfite=pbat ref.fa 1.fq)" "pbat directional"
    equal "$(advice --bisulfite ref.fa <(cat 1.fq 2.fq))" non-directional
    equal "$(advice --bisulfite ref.fa 1.fq 2.fq)$(advice --bisulfite=non-directional ref.fa 2.fq)" ""
    refused 2 'write --bisulfite=pbat, with an equals sign' --bisulfite pbat ref.fa 1.fq
}

test_xm_takes_its_context_across_a_circular_origin() {
    printf '>c\nG%sC\n' "$(bases $L:1001-2000)" >circle.fa
    { fastq bottom "$(minus $L:1001-1060)C" && fastq top "$(bases $L:1941-2000)C"; } >reads.fq
    calls() { align --bisulfite "$@" circle.fa reads.fq && tag XM | sed 's/^\(.\).*\(.\)$/\1\2/'; }
    equal "$(calls) $(calls --circular c)" "UU ZZ"
}

test_untrimmed_small_rna_gets_a_warning() {
    awk 'NR % 4 == 2 { $0 = substr($0, 1, 22) "TGGAATTCTCGGGTGCCAAGGAACTCCA" } NR % 2 == 0 { $0 = substr($0, 1, 50) } 1' \
        easy1.fq >reads.fq
    align -x mirna ref.fa reads.fq
    grep -q 'trim their adapters' err
}

test_tiny_reads_get_a_warning_that_names_the_preset() {
    cut_to() { awk -v bases="$1" 'NR % 2 == 0 { $0 = substr($0, 1, bases) } 1' easy1.fq; }
    advice() { align "$@" && sed -n 's/.*warning: most reads.*give //p' err; }
    equal "$(advice ref.fa <(cut_to 22)), $(advice ref.fa <(cut_to 28))" "-x mirna, -x ancient"
    equal "$(advice ref.fa <(cut_to 36))$(advice -x mirna ref.fa <(cut_to 22))" ""
}

test_an_ancient_read_maps_whole_with_no_exact_seed() {
    local start
    for start in 1001 1002 1003 1004; do
        fastq r "$(bases $L:$start-$((start + 24)) | changed 1 10 19)"
        fastq r "$(minus $L:$start-$((start + 29)) | changed 9 20 30)"
    done >reads.fq
    align -x ancient ref.fa reads.fq
    equal "$(columns 4,6)" "$(for start in 1001 1002 1003 1004; do printf '%s' "$start 25M,$start 30M,"; done)"
    valid
}

test_ancient_reads_may_have_a_gap_but_not_many_differences() {
    { fastq gap "$(bases $L:1001-1022)$(bases $L:1025-1046)" && fastq poor "$(bases $L:1001-1030 | changed 14 15 16 17 18)" &&
        fastq adapter "$(bases $L:1001-1035)AGATCGGAAGAGCACACGTC" && fastq short "$(bases $L:1001-1024)"; } >reads.fq
    align -x ancient ref.fa reads.fq
    equal "$(columns 2) $(columns 6 | tr -d '0-9')" "0,4,4,4, MDM,*,*,*,"
    refused 2 'clip no read' -x ancient -L 5 ref.fa reads.fq
}

# The read is two differences from its origin, but those are damage. It is one from the other contig.
test_damage_at_the_ends_counts_less_than_another_mismatch() {
    local middle
    middle=$(bases $L:7001-7030)
    printf '>origin\n%s\n>other\n%s\n' "C${middle}G" "T$(changed 15 <<<"$middle")A" >two.fa
    { fastq plus "T${middle}A" && fastq minus "$(reversed <<<"T${middle}A")"; } >reads.fq
    align -x ancient two.fa reads.fq
    equal "$(columns 2,3,6) $(tag NM)" "0 origin 32M,16 origin 32M, 2 2"
}

# The copies lie in every phase of the index, and at both ends of their contigs.
test_every_occurrence_of_16_bases_is_found() {
    local read i
    read=$(bases $L:8001-8016)
    for i in 0 1 2 3 4 5 6 7; do printf '>c%d\n%s\n' $i "$read$(bases $L:$((100 * i + 1))-$((100 * i + 40 + i)))$read"; done >hairpins.fa
    { fastq plus "$(tr T U <<<"$read")" && fastq minus "$(reversed <<<"$read")"; } >reads.fq
    align -x mirna --all hairpins.fa reads.fq
    equal "$(grep -c '^plus.*16M.*NM:i:0' out.sam) $(grep -c '^minus.*16M.*NM:i:0' out.sam) $(columns 5 | tr -d '0,')" "16 16 "
}

test_a_mirna_may_have_a_tail_that_is_not_in_its_hairpin() {
    fastq r "$(bases $L:8001-8022 | changed 21 22)" >reads.fq
    align -x mirna lambda.fa reads.fq
    equal "$(columns 4,6) $(tag NM)" "8001 22M, 2"
}

test_a_tiny_read_is_clipped_only_beyond_its_contig() {
    printf '>hairpin\n%s\n' "$(bases $L:8001-8080)" >hairpin.fa
    { fastq over "$(bases $L:8060-8081)" && fastq inside "$(bases $L:8001-8060 | changed 58 59 60)"; } >reads.fq
    align -x mirna hairpin.fa reads.fq
    equal "$(columns 4,6)" "60 21M1S,1 60M,"
}

# random_bases COUNT SEED
random_bases() { awk -v count="$1" -v seed="$2" 'BEGIN { srand(seed); while (count--) printf "%s", substr("ACGT", 1 + int(4 * rand()), 1); print "" }'; }

# Windows start at each 98,304 bases, and overlap by 32,768. The long gaps lie where only one window has both flanks.
test_a_contig_of_several_windows_is_one_record() {
    local chromosome contig preset
    chromosome=$(random_bases 400000 1)
    printf '>chr\n%s\n' "$chromosome" >chr.fa
    contig=${chromosome:500:98000}${chromosome:101500:32000}$(random_bases 2000 2)${chromosome:133500:200000}N${chromosome:333501}
    printf '>plus\n%s\n>minus\n%s\n>empty\n\n' "$contig" "$(reversed <<<"$contig")" >contigs.fa
    for preset in asm5 asm10 asm20; do
        align -x $preset chr.fa contigs.fa
        equal "$(columns 2,4,5) $(columns 6 | grep -o '[0-9]*[IDS]' | xargs) $(tag NM)" "0 501 60,16 501 60,4 0 0, 3000D 2000I 3000D 2000I 5001 5001"
        has_true_differences chr.fa
    done
}

# The second copy's flanks are not the contig's, but whole windows lie within the copies.
test_a_contig_stays_on_its_copy_of_a_long_duplication() {
    local copy left right
    copy=$(random_bases 260000 1) left=$(random_bases 20000 2) right=$(random_bases 20000 3)
    printf '>other\n%s\n>own\n%s\n' "$copy" "$left$copy$right" >copies.fa
    printf '>%s\n%s\n' a "$left$copy$right" b "$left$copy$right" c "$left$copy$right" >contigs.fa
    align -x asm5 copies.fa contigs.fa
    equal "$(columns 3,5,6)" "own 60 300000M,own 60 300000M,own 60 300000M,"
}

test_mates_in_bam_are_contigs_like_any_other() {
    samtools import -o mates.bam <(fastq p "$(bases $L:1001-1500)") <(fastq p "$(minus $L:2001-2500)")
    align -x asm5 lambda.fa mates.bam
    equal "$(columns 2,4,6)" "0 1001 500M,16 2001 500M,"
}

test_a_rearranged_contig_has_brief_entries_in_sa() {
    printf '>contig\n%s\n' "$(bases $L:1-5000)$(bases $L:5011-9000)$(minus $L:20001-24000)" >contigs.fa
    run minimap2 -a -x asm5 lambda.fa contigs.fa
    equal "$(columns 2 | tr , ' ')$(tag SA | sed 's/[0-9]*\([SM]\)/\1/g' | cut -d , -f 4,9)" "0 2064 MS,M10DS"
}

test_only_assembly_presets_take_a_query_over_5_mb() {
    random_bases 5000001 1 | sed '1i >chr' >chr.fa
    refused 2 'the limit is 5000000; for contigs and chromosomes, give -x asm5, asm10 or asm20' lambda.fa chr.fa
    refused 2 'over 64 MiB.*give -x asm5' lambda.fa <(echo '>endless' && yes ACGT)
    align -x asm5 --format paf chr.fa chr.fa
    equal "$(columns 2-4,8-10)" "5000001 0 5000001 0 5000001 5000001,"
    refused 2 'contigs have no mates' -x asm5 lambda.fa r1.fq r2.fq
    refused 2 'contigs have no duplicates' -x asm5 --mark-duplicates lambda.fa r1.fq
}

# circle_pairs: 1.fa and 2.fa get a pair at every seventh position of the 2,000 bases around the origin of circle.fa.
circle_pairs() {
    printf '>before\n%s\n>circle\n%s\n>after\n%s\n' "$(bases $L:10001-11000)" "$(bases $L:1-5003)" "$(bases $L:20001-21000)" >circle.fa
    echo "$(bases $L:4004-5003)$(bases $L:1-1000)" | awk '{
        for (i = 1; i + 399 <= length($0); i += 7) { print ">" i "\n" substr($0, i, 100) > "1.fa"; print substr($0, i + 300, 100) > "mates" } }'
    paste -d '\n' <(grep '>' 1.fa) <(reversed <mates) >2.fa
}

test_depth_and_mapq_are_even_across_an_origin() {
    circle_pairs
    align --circular circle circle.fa 1.fa 2.fa
    valid circle.fa
    equal "$(grep -c 'SN:circle	LN:5003	TP:circular' out.sam) $(samtools view -c -e 'mapq < 60 || !flag.proper_pair' out.sam)" "1 0"
    equal "$(samtools depth -a sorted.bam | awk '$1 == "circle" && ($2 <= 500 || $2 > 4500) && ($3 < 28 || $3 > 30)')" ""
}

test_a_read_splits_at_the_origin_however_short_a_part() {
    circle_pairs
    { fastq plus "$(bases $L:4906-5003)$(bases $L:1-2)" && fastq minus "$(minus $L:1-70)$(minus $L:4974-5003)" &&
        fastq start "$(bases $L:1-100)" && fastq after "$(bases $L:20001-20100)"; } >reads.fq
    align --circular after,circle circle.fa reads.fq
    equal "$(columns 2-6)" "0 circle 4906 60 98M2S,2048 circle 1 60 98H2M,16 circle 1 60 30S70M,2064 circle 4974 60 30M70H,0 circle 1 60 100M,0 after 1 60 100M,"
    valid circle.fa
}

test_a_deletion_at_the_origin_belongs_to_neither_part() {
    circle_pairs
    fastq r "$(bases $L:4941-4999)$(bases $L:6-46)" >reads.fq
    align --circular circle circle.fa reads.fq
    equal "$(columns 6 | tr -d '0-9')" "MS,HM,"
    has_true_differences circle.fa
}

test_tiny_and_long_reads_cross_an_origin() {
    circle_pairs
    fastq r "$(bases $L:4988-5003)$(bases $L:1-14)" >tiny.fq
    align -x ancient --circular circle circle.fa tiny.fq
    equal "$(columns 4,6)" "4988 16M14S,1 16H14M,"
    fastq r "$(bases $L:2004-5003)$(bases $L:1-1500)" >long.fq
    align --circular circle circle.fa long.fq
    equal "$(columns 4-6)" "2004 60 3000M1500S,1 60 3000H1500M,"
}

# Each read also aligns, a little worse, from the contig's first base on.
test_a_read_does_not_compete_with_itself_at_an_origin() {
    circle_pairs
    { fastq r "$(bases $L:5003-5003)$(bases $L:1-29)" && fastq r "$(bases $L:4998-5003)$(bases $L:3-40)"; } >reads.fq
    align -x ancient --all --circular circle circle.fa reads.fq
    equal "$(samtools view -c -e 'flag.secondary || mapq < 60' out.sam) $(samtools view -c -F 0x904 out.sam)" "0 2"
    refused 2 'give it once' --circular circle --circular after circle.fa reads.fq
}

test_the_header_may_say_which_contigs_are_circular() {
    circle_pairs
    align --circular circle circle.fa 1.fa 2.fa
    grep -v '^@PG' out.sam >expected.sam
    grep '^@SQ' out.sam >contigs.dict
    align -H contigs.dict circle.fa 1.fa 2.fa
    gives_same expected.sam
    refused 2 "--circular: the reference has no contig 'chrM'" --circular circle,chrM circle.fa 1.fa
    refused 2 'does not go with a splice preset' --circular circle -x splice circle.fa 1.fa
}

# A query this long is parsed, packed, tagged and encoded by whole blocks.
test_a_wrapped_chromosome_with_variants_equals_the_cpu() {
    local format
    random_bases 4400000 1 | sed '1i >chr' >chr.fa
    sed 1d chr.fa | fold -w 61 | awk 'NR % 50 == 0 { $0 = substr($0, 3) } NR % 70 == 0 { sub(/A/, "C") } NR % 3 == 0 { $0 = tolower($0) } 1' |
        sed '1i >query' >query.fa
    for format in paf sam; do
        expected -x asm5 --cs --format $format chr.fa query.fa >expected.sam
        align -x asm5 --cs --format $format chr.fa query.fa
        gives_same expected.sam
    done
    equal "$(columns 4) $(columns 6 | grep -o 2D | wc -l)" "1, 1442"
    has_true_differences chr.fa
}
