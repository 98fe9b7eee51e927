# shellcheck shell=bash
# The machine's own GPU.

has_gpu() { [[ -e /dev/kfd ]]; }

# Makes scripts/rocm-cc build for the first GPU, unless WAVETAP_GPU_ARCH is set already.
use_gpu_arch() {
    local version
    [[ -r /dev/kfd && -w /dev/kfd ]] || die "cannot open /dev/kfd; join the group that owns it, usually render"
    [[ -z ${WAVETAP_GPU_ARCH:-} ]] || return 0
    version=$(awk '$1 == "gfx_target_version" && $2 { print $2; exit }' \
        /sys/devices/virtual/kfd/kfd/topology/nodes/*/properties) || true
    [[ $version ]] || die "the kernel driver names no GPU architecture; set WAVETAP_GPU_ARCH, such as gfx90a"
    # 90010 is gfx90a.
    printf -v WAVETAP_GPU_ARCH 'gfx%d%x%x' $((version / 10000)) $((version / 100 % 100)) $((version % 100))
    export WAVETAP_GPU_ARCH
}
