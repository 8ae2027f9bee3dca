#!/usr/bin/env bash
# Usage: one_node_slurm.sh FOLDER COMMAND...
# Runs the command beside a real one-node Slurm. Its namespaces have only a loopback interface, so the jobs have
# no network, and the kernel ends every daemon when the command does.
set -euo pipefail
if [ $$ -ne 1 ]; then
    exec unshare --mount --net --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
folder=$1
shift

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # names resolve only once there is an address besides 127.0.0.1
mkdir -p "$folder"/{etc,state,spool}
cat > "$folder/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=/run/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$folder/completed.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=test Nodes=localhost Default=YES State=UP
CONF
mount --bind "$folder/etc" /etc/slurm  # the executor plugin drops SLURM_CONF
mount -t tmpfs -o mode=755 tmpfs /run

mungekey --create --keyfile /run/munge.key
munged --force --key-file /run/munge.key --socket /run/munge.socket --pid-file /run/munged.pid \
    --seed-file /run/munged.seed --log-file "$folder/munged.log"
slurmctld
slurmd
for _ in $(seq 60); do
    [ "$(sinfo --noheader --format %T)" = idle ] && break
    sleep 0.5
done
"$@"
