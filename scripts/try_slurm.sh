#!/bin/bash
# Runs recipes/slurm.sh on a Slurm of one node on loopback, which it starts and stops.
# It needs root, casecheck on PATH, and Debian's slurm-wlm and munge.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" || true; wait; rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"

node=$(hostname -s)
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=trial
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
MpiDefault=none
NodeName=$node NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=ALL Default=YES
CONF

mungekey --create --keyfile munge.key
munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munged.pid" --seed-file "$work/munge.seed" 2>munged.log &
daemons+=($!)
sleep 1
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
timeout 60 sh -c 'until sinfo --noheader 2>/dev/null | grep -q idle; do sleep 1; done' || { tail ./*.log; exit 1; }

casecheck init
timeout 300 "$root/recipes/slurm.sh" 3 cases "$root/examples/accepted/array.c" -s "$root/examples/wrong_answer"
