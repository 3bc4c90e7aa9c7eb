#!/bin/bash
# usage: slurm.sh SHARDS ARGUMENT... Runs casecheck as a job array, from a folder that the nodes share.
# The cache lies in the home folder, so where they share that too, --reuse works from one run to the next.
set -euo pipefail
shards=$1
shift
reports=$(mktemp -d casecheck-shards.XXXXXX)

# A shard's own exit code does not matter: the merge gives that of the whole run.
sbatch --wait --array="1-$shards" --output="$reports/%a.log" /dev/stdin "$reports" "$@" <<'JOB' || true
#!/bin/sh
reports=$1
shift
exec casecheck "$@" --shard auto --jobs "${SLURM_CPUS_ON_NODE:-1}" --json "$reports/$SLURM_ARRAY_TASK_ID.json"
JOB
casecheck merge "$reports"/*.json
