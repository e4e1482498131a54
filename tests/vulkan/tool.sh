#!/usr/bin/env bash
# `tinderwild run --gpu`, with a device of its own and with none. Usage: tool.sh TOOL
set -euo pipefail
tool=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
    echo "$1" >&2
    cat ./*.json ./*.log >&2
    exit 1
}

hash_in() {
    grep -o '"hash": *"[0-9a-f]*"' "$1"
}

cat >scene.yaml <<'END'
duration: 0.1
flocks:
  fish: {count: 300, cosmetic: true, vortex: {radius: 5}}
  herring: {count: 40}
timeline:
  - {at: 0.03, flock: {name: late, count: 20, cosmetic: true}}
END

"$tool" run scene.yaml --json --dump cpu >cpu.json
VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "$tool" run scene.yaml --gpu --json --dump gpu >gpu.json 2>gpu.log
grep -q '"gpu": *"[^"]' gpu.json || fail "The report names no device."
[[ $(wc -l <gpu.json) == 1 ]] || fail "The validation layers spoke."
! grep -q 'tinderwild:' gpu.log || fail "The tool complained."
[[ $(hash_in gpu.json) == "$(hash_in cpu.json)" ]] || fail "The GPU changed the hash."

# Each row of the dump is that of the CPU, to within a centimeter.
[[ $(cat gpu/flock-*.csv | wc -l) == 363 ]] || fail "The dump does not have every member."
paste -d, <(sort cpu/flock-*.csv) <(sort gpu/flock-*.csv) |
    awk -F, '{ for (i = 1; i <= NF / 2; i++) if (($i - $(i + NF / 2)) ^ 2 > 1e-4) exit 1 }' ||
    fail "The members differ from those of the CPU."

VK_ICD_FILENAMES=$folder/none VK_DRIVER_FILES=$folder/none \
    "$tool" run scene.yaml --gpu --json --dump none >none.json 2>none.log
grep -q 'all flocks stay on the CPU' none.log || fail "There is no warning without a device."
! grep -q '"gpu"' none.json || fail "The report names a device that was not used."
diff -r cpu none || fail "Without a device the flocks did not run on the CPU."
