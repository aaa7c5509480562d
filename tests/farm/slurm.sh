#!/usr/bin/env bash
# Runs `supple farm` through a real Slurm of one node, kills a shard, and checks that only that one is done again.
# The cluster is private: it lives in a temporary folder, and ends with this script.
set -euo pipefail
supple=$(readlink -f "${1:?usage: slurm.sh SUPPLE}")
PATH=$PATH:/usr/sbin
work=$(mktemp -d)
daemons=()

finish() {
    local status=$?
    scancel --user="$(id -un)" 2>/dev/null || true
    ((status == 0)) || tail -n 20 "$work"/*.log "$work"/*.farm/*.log >&2 || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
    exit "$status"
}

fail() {
    echo "error: $1" >&2
    exit 1
}

# wait_for WHAT COMMAND...
wait_for() {
    local tries=0
    until "${@:2}" 2>/dev/null; do
        ((++tries < 1500)) || fail "gave up waiting for $1"
        sleep 0.2
    done
}

start_cluster() {
    local node port
    node=$(hostname -s)
    port=$((20000 + RANDOM % 10000))
    chmod 755 "$work"
    mkdir state spool
    (umask 077 && head -c 1024 /dev/urandom >munge.key)
    munged --foreground --force --socket="$work/munge" --key-file="$work/munge.key" --pid-file="$work/munge.pid" \
        --seed-file="$work/munge.seed" 2>munge.log &
    daemons+=($!)
    cat >slurm.conf <<CONF
ClusterName=supple
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=sim Nodes=ALL Default=YES State=UP
CONF
    wait_for munge test -S munge
    slurmctld -D 2>slurmctld.log &
    daemons+=($!)
    slurmd -D 2>slurmd.log &
    daemons+=($!)
    wait_for "the node" is_idle
}

is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
has_saved_work() { compgen -G 'rom.0002.abc.partial/*.chunk' >/dev/null; }
member() { python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"; }

farm() {
    "$supple" farm --rig rig.fbx --clip rom.fbx rom.abc "${solver[@]}" --shards 3 --slurm partition=sim \
        --train quality=draft -o farmed.supple --json
}

export SLURM_CONF=$work/slurm.conf
trap finish EXIT
cd "$work"
"$supple" demo --small -o . >/dev/null
"$supple" poses --rig rig.fbx --config ranges.json --count 450 -o rom.fbx
solver=(--cell-size 3cm)
start_cluster

array=$(farm | member array_job)
wait_for "shard 2 to start" has_saved_work
scancel --signal=KILL --full "${array}_2"
wait_for "the other shards" queue_is_empty
[[ -f rom.0001.abc && -f rom.0003.abc ]] || fail "the other shards did not finish"
[[ ! -e rom.0002.abc && ! -e farmed.supple ]] || fail "the killed shard or the training finished"

[[ $(farm | member submitted) == "[2]" ]] || fail "shard 2 was not the one shard submitted again"
[[ $(farm | member commands) == "[]" ]] || fail "jobs in the queue were submitted again"
wait_for "shard 2 and the training" queue_is_empty
grep -q "An earlier run had done" farmed.farm/shard-2-*.log || fail "shard 2 did not go on from its saved work"
[[ $(farm | member training) == "done" ]] || fail "the training did not finish"

"$supple" simulate --rig rig.fbx --anim rom.fbx "${solver[@]}" -o whole.abc
"$supple" train --rig rig.fbx --clip rom.fbx whole.abc --quality draft -o whole.supple >/dev/null
for name in rom whole; do "$supple" convert "$name.abc" -o "$name.pc2"; done
cmp rom.pc2 whole.pc2 || fail "the shards differ from one simulation"
cmp farmed.supple whole.supple || fail "the farm's model differs from one trained here"
echo "Slurm: the killed shard was done again, and the shards and the model equal those of one run."
