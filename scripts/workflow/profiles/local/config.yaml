# This profile maps one sample at a time, on this machine.
cores: all
resources: [gpu=1]
set-threads: [align=1024] # Snakemake lowers this to the number of cores
default-resources: [mem_mb=0]
config: [device=auto]
scheduler: greedy
keep-going: true
rerun-incomplete: true
show-failed-logs: true
