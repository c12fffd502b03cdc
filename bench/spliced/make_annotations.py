#!/usr/bin/env python3
"""make_annotations.py REFERENCE TABLE SEED FOLDER: makes the annotations of the part `spliced`.

TABLE is annotations/grch37.txt of SpliceAI, which has one transcript for each gene of GENCODE. The genes that
lie in REFERENCE are kept, and some get a second transcript that skips an exon. FOLDER gets all transcripts in
full.gtf and full.bed, and all but a fifth of them in partial.gtf and partial.bed."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from sequences import read_fasta
from transcripts import Transcript, numbers

SKIPPING_SHARE = 0.4  # of the genes that have an inner exon
HIDDEN_SHARE = 0.2
SHORTEST_INTRON = 20  # GENCODE writes a frameshift in the reference as a shorter one; such genes are left out
LEAST_GT_AG = 0.97  # human introns have about 99%; coordinates that are off by one give nearly none
GT_AG = {"+": "GTAG", "-": "CTAC"}  # an intron's first and last two bases, on the forward strand


def read_genes(table: Path, reference: dict[str, str]) -> Iterator[Transcript]:
    seen: Counter[str] = Counter()
    for line in table.read_text().splitlines()[1:]:
        gene, contig, strand, _, end, starts, ends = line.split("\t")
        if int(end) > len(reference.get(contig, "")):
            continue
        seen[gene] += 1
        name = f"{gene}.1" if seen[gene] == 1 else f"{gene}-{seen[gene]}.1"
        transcript = Transcript(name, contig, strand, sorted(zip(numbers(starts), numbers(ends))))
        frameshift = any(right - left < SHORTEST_INTRON for left, right in transcript.introns())
        if not frameshift and "N" not in transcript.bases(reference):
            yield transcript


def check_coordinates(genes: list[Transcript], reference: dict[str, str]) -> None:
    canonical = [
        reference[gene.contig][start : start + 2] + reference[gene.contig][end - 2 : end]
        == GT_AG[gene.strand]
        for gene in genes
        for start, end in gene.introns()
    ]
    share = sum(canonical) / max(1, len(canonical))
    print(f"{len(genes)} genes; {share:.2%} of their {len(canonical)} introns are GT-AG", file=sys.stderr)
    if share < LEAST_GT_AG:
        sys.exit("make_annotations.py: the genes do not fit the reference")


def isoforms(gene: Transcript, random: Random) -> Iterator[Transcript]:
    yield gene
    if len(gene.exons) > 2 and random.random() < SKIPPING_SHARE:
        skipped = random.choice(gene.exons[1:-1])
        yield replace(gene, name=f"{gene.gene}.2", exons=[exon for exon in gene.exons if exon != skipped])


def write_annotation(prefix: Path, transcripts: list[Transcript]) -> None:
    prefix.with_suffix(".gtf").write_text("".join(line for each in transcripts for line in each.to_gtf()))
    prefix.with_suffix(".bed").write_text("".join(each.to_bed() for each in transcripts))


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    reference, random, folder = read_fasta(Path(sys.argv[1])), Random(sys.argv[3]), Path(sys.argv[4])
    genes = list(read_genes(Path(sys.argv[2]), reference))
    check_coordinates(genes, reference)
    transcripts = [each for gene in genes for each in isoforms(gene, random)]
    hidden = {each.name for each in random.sample(transcripts, round(HIDDEN_SHARE * len(transcripts)))}
    folder.mkdir(parents=True, exist_ok=True)
    write_annotation(folder / "full", transcripts)
    write_annotation(folder / "partial", [each for each in transcripts if each.name not in hidden])


if __name__ == "__main__":
    main()
