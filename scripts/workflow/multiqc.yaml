no_version_check: true # it would contact MultiQC's server

# A row is named by its file, less the end that the workflow gave it. MultiQC's own rules would make one
# sample of x.fast and x.fat, by cutting both at ".fa".
use_filename_as_sample_name: true
fn_clean_exts:
  - type: regex
    pattern: '\.(flagstat|idxstats|(insert_size|duplicate)_metrics|mosdepth\.(summary|global\.dist)\.txt|ReadsPerGene\.out\.tab)$'
fn_clean_trim: []
sp:
  samtools/idxstats:
    fn: "*.idxstats" # not every file of a sample with "idxstat" in its name

# The depths on thousands of contigs pass the default of 10 MB, over which a file is skipped in silence.
log_filesize_limit: 1000000000
