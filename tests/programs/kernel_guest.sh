#!/bin/busybox sh
# The first process of the guest in tests/proofs/test_real_kernel.py. It prints
# "RESULT name pid exit-status json" for each situation.

/bin/busybox --install -s /bin
for place in proc:/proc sysfs:/sys devtmpfs:/dev; do mount -t "${place%:*}" none "${place#*:}"; done
ifconfig lo up
depmod && modprobe -a vfio_iommu_type1 vfio-pci

# QEMU's "edu" devices become v5e chips by their two id files alone.
devices=/sys/bus/pci/devices
printf 0x1ae0 >/vendor
printf 0x0063 >/device
echo 1 >$devices/0000:00:06.0/enable
for chip in $devices/0000:00:0[4-7].0; do
  echo vfio-pci >"$chip/driver_override"
  basename "$chip" >/sys/bus/pci/drivers_probe
  for id in vendor device; do mount --bind /$id "$chip/$id"; done
done
chmod a+rw /dev/vfio/*
export TPU_ACCELERATOR_TYPE=v5litepod-4 TPU_SKIP_MDS_QUERY=1 GCE_METADATA_HOST=127.0.0.1:9
address=0000:00:05.0
group=$(readlink $devices/$address/iommu_group)
node=/dev/vfio/${group##*/}
job=0
mkfifo /started

ask() {
  name=$1
  shift
  "$@" >/tmp/answer
  echo "RESULT $name $job $? $(tr -d '\n' </tmp/answer)"
}

start_job() {
  vfio_job "$1" "${2:-$node}" $address >/started &
  job=$!
  read -r _ </started
}

end_job() {
  kill -KILL $job
  tpu-info wait --until free --timeout 30 >/dev/null
}

ask idle tpu-info doctor --json
for way in device mapping thread; do
  start_job $way
  ask $way tpu-info doctor --json
  end_job
done

cp -a "$node" /renamed
start_job group /renamed
ask renamed tpu-info doctor --json
end_job

start_job group
ask group tpu-info doctor --json
ask stranger su stranger -c 'tpu-info doctor --json'
ask container unshare --pid --fork --mount-proc tpu-info doctor --json
ask sibling sh -c 'eval "$(tpu-info env --chips 0)" && tpu-info doctor --json'
ask waiting tpu-info wait --until free --timeout 1 --json
end_job
ask released tpu-info doctor --json
poweroff -f
