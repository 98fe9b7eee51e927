// Kernels for raw HSA. Those in assembly have known offsets, and descriptors that no compiler makes.

kernel void poll(volatile global int *flag, volatile global int *started) {
    *started = 1;
    while (!*flag) {}
}

kernel void meet(volatile global int *counts) {
    if (__builtin_amdgcn_workitem_id_x() == 0) __sync_fetch_and_add(counts, 1);
    while (!counts[1]) __builtin_amdgcn_s_sleep(1);
}

kernel void store_constant(global int *out) { *out = 0x12345678; }

#define PRIVATE_ARRAY(name, length)                        \
    kernel void name(global int *out) {                    \
        volatile int array[length];                        \
        int id = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x(); \
        array[0] = id, array[length - 1] = 2 * id;         \
        __builtin_amdgcn_s_sleep(1);                       \
        out[id] = array[0] + array[length - 1];            \
    }
PRIVATE_ARRAY(small_scratch, 4)
PRIVATE_ARRAY(more_scratch, 64)
PRIVATE_ARRAY(huge_scratch, 8192)

// `rsrc1`, `rsrc2` and the last word are the descriptor's. Kernels have 8 VGPRs and 48 SGPRs unless they ask for more.
__asm__(
    ".macro kernel name, rsrc1=0x140, rsrc2=4, properties=8\n"
    "  .text\n .p2align 6\n .globl \\name\\().kd\n .type \\name\\().kd, @object\n .size \\name\\().kd, 64\n"
    "\\name\\().kd:\n"
    "  .long 0, 0, 64, 0\n .quad \\name - \\name\\().kd\n .long 0, 0, 0, 0, 0, 1, \\rsrc1, \\rsrc2, \\properties, 0\n"
    "  .p2align 8\n"
    "\\name:\n"
    ".endm\n"

    // Each wave stores two rows: s0 to s23, MODE, ttmp6, ttmp8 to ttmp11 and exec by lane, then v0.
    ".macro dump arguments\n"
    "  s_load_dwordx2 s[30:31], \\arguments, 0\n"
    "  s_getreg_b32 s24, hwreg(HW_REG_MODE)\n"
    "  .set lane, 0\n"
    "  .irp register, s0,s1,s2,s3,s4,s5,s6,s7,s8,s9,s10,s11,s12,s13,s14,s15,s16,s17,s18,s19,s20,s21,s22,s23,s24,"
    "ttmp6,ttmp8,ttmp9,ttmp10,ttmp11,exec_lo,exec_hi\n"
    "    v_writelane_b32 v1, \\register, lane\n"
    "    .set lane, lane + 1\n"
    "  .endr\n"
    "  s_mov_b64 exec, -1\n"
    "  v_mbcnt_lo_u32_b32 v2, -1, 0\n v_mbcnt_hi_u32_b32 v2, -1, v2\n v_lshlrev_b32 v2, 2, v2\n"
    // The place of the record: ((z * 2 + y) * 2 + x) * 2 + wave.
    "  s_lshl1_add_u32 s32, ttmp10, ttmp9\n s_lshl1_add_u32 s32, s32, ttmp8\n s_lshl1_add_u32 s32, s32, ttmp11\n"
    "  s_lshl_b32 s32, s32, 9\n v_add_u32 v2, s32, v2\n"
    "  s_waitcnt lgkmcnt(0)\n"
    "  global_store_dword v2, v1, s[30:31]\n global_store_dword v2, v0, s[30:31] offset:256\n"
    "  s_endpgm\n"
    ".endm\n"

    "kernel everything, 0x04a9c140, 0x0000179f, 0x7f\n dump s[8:9]\n"
    // Three dwords from the second on. Firmware that preloads them skips 256 bytes.
    "kernel preloaded, 0x140, 0x10a, 0x00830008\n .rept 64\n s_trap 2\n .endr\n dump s[0:1]\n"

    "kernel illegal\n s_nop 0\n .long 0xffffffff\n s_endpgm\n"
    "kernel unbuilt\n s_nop 0\n image_load v0, v[0:1], s[8:15] dmask:1 unorm\n s_endpgm\n"
    "kernel aborts\n s_mov_b64 exec, 32\n s_trap 2\n s_endpgm\n"
    "kernel breakpoint\n s_trap 1\n s_endpgm\n"
    "kernel debug_trap\n s_trap 3\n s_endpgm\n"
    "kernel many_registers, 0x17f\n s_endpgm\n"
    "kernel jumps\n s_load_dwordx2 s[0:1], s[0:1], 0\n s_waitcnt lgkmcnt(0)\n s_setpc_b64 s[0:1]\n"
    // Lane 3 is the first to store, at the address that the kernel is given.
    "kernel stores\n s_load_dwordx2 s[0:1], s[0:1], 0\n s_mov_b64 exec, -8\n v_mov_b32 v0, 0\n s_waitcnt lgkmcnt(0)\n"
    "  global_store_dword v0, v0, s[0:1]\n s_endpgm\n");
