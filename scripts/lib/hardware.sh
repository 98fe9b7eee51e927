# shellcheck shell=bash
# The machine's own GPU.

has_gpu() { [[ -e /dev/kfd ]]; }

need_gpu_access() {
    [[ -r /dev/kfd && -w /dev/kfd ]] || die "cannot open /dev/kfd; join the group that owns it, usually render"
}

# Makes scripts/rocm-cc build for the first GPU, unless WAVETAP_GPU_ARCH is set already.
use_gpu_arch() {
    local version
    need_gpu_access
    [[ -z ${WAVETAP_GPU_ARCH:-} ]] || return 0
    # A container may refuse some nodes.
    version=$(printf '%s\n' /sys/devices/virtual/kfd/kfd/topology/nodes/*/properties | sort -V |
        xargs cat 2>/dev/null | awk '$1 == "gfx_target_version" && $2 { print $2; exit }') || true
    [[ $version ]] || die "the kernel driver names no GPU architecture; set WAVETAP_GPU_ARCH, such as gfx90a"
    # 90010 is gfx90a.
    printf -v WAVETAP_GPU_ARCH 'gfx%d%x%x' $((version / 10000)) $((version / 100 % 100)) $((version % 100))
    export WAVETAP_GPU_ARCH
}

# Makes scripts/rocm-cc use the first compiler that knows $WAVETAP_GPU_ARCH, unless one is named already.
use_gpu_compiler() {
    local compiler dir choices=${WAVETAP_GPU_COMPILER:-5.2 installed 7}
    for compiler in $choices; do
        if [[ $compiler == installed ]]; then
            dir=$(rocm_dir installed 2>/dev/null) || continue
        else
            dir=$(rocm_dir "$compiler")
        fi
        [[ -x $dir/bin/clang ]] || continue
        # This fails if it does not know the GPU, or has no device libraries for it.
        "$dir/bin/hipcc" --offload-arch="$WAVETAP_GPU_ARCH" -x hip -E /dev/null &>/dev/null || continue
        export WAVETAP_GPU_COMPILER=$compiler
        return
    done
    die "no compiler builds for $WAVETAP_GPU_ARCH (tried ROCm ${choices// /, }); install a ROCm that does," \
        "with hipcc, and set ROCM_PATH"
}

# gpu_kinds RUNTIME: prints the architectures of the GPUs that it finds, with spaces between them.
gpu_kinds() {
    local dir
    dir=$(rocm_dir "$1")
    { "$dir/bin/rocminfo" 2>/dev/null || true; } | awk '$1 == "Name:" && $2 ~ /^gfx/ { print $2 }' | sort -u | xargs
}

# Chooses what the tests' programs are built for and with, and adds the names of the runtimes that can't
# run them to the array `left_out`.
prepare_gpu_tests() {
    local kinds runtime
    kinds=$(gpu_kinds 7)
    [[ $kinds ]] || die "ROCm 7 finds no GPU that it knows; $(rocm_dir 7)/bin/rocminfo may say why"
    [[ $kinds != *' '* ]] ||
        die "the tests use every GPU, and there are several kinds ($kinds); keep one kind with ROCR_VISIBLE_DEVICES"
    export WAVETAP_GPU_ARCH=${WAVETAP_GPU_ARCH:-$kinds}
    use_gpu_compiler
    say "building for $WAVETAP_GPU_ARCH with the compiler of ROCm: $WAVETAP_GPU_COMPILER"
    for runtime in 5.2 6.3; do
        # What a later compiler builds does not run on 5.2.
        if [[ $runtime == 5.2 && $WAVETAP_GPU_COMPILER != 5.2 || $(gpu_kinds $runtime) != "$kinds" ]]; then
            say "ROCm $runtime can't run the tests on $kinds"
            left_out+=("rocm_${runtime/./_}")
        fi
    done
}
