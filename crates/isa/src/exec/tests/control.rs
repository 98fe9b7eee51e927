use crate::exec::{
    Access, FaultKind, Gws, Stop, Vreg, sreg,
    testing::{CODE, Rig, SIZE, assemble, assemble_each},
};

#[test]
fn each_branch_follows_its_own_condition() {
    let cases = [
        ("scc0", false),
        ("scc1", true),
        ("vccz", true),
        ("vccnz", false),
        ("execz", false),
        ("execnz", true),
    ];
    let mut rig = Rig::new();
    let codes =
        assemble_each(cases.map(|(name, _)| format!("s_mov_b32 s0, 1\ns_cbranch_{name} 1\ns_mov_b32 s0, 0")));
    for ((name, taken), code) in cases.into_iter().zip(codes) {
        for flipped in [false, true] {
            rig.wave.scc = !flipped;
            rig.wave.set_vcc(u64::from(flipped) << 40);
            rig.wave.set_exec(u64::from(!flipped) << 40);
            rig.run_code(&code);
            assert_eq!(rig.wave.scalar(0) == 1, taken != flipped, "{name}");
        }
    }
}

#[test]
fn a_loop_counts_every_instruction() {
    let mut rig = Rig::new();
    rig.run("again: s_add_u32 s0, s0, 1\ns_waitcnt 0\ns_cmp_lt_u32 s0, 100\ns_cbranch_scc1 again");
    assert_eq!((rig.wave.scalar(0), rig.wave.retired), (100, 401));
}

#[test]
fn an_endless_loop_ends_with_its_budget() {
    let mut rig = Rig::new();
    assert_eq!(rig.start("again: s_nop 0\ns_branch again"), Stop::Budget);
    assert_eq!(rig.wave.retired, 10_000);
}

#[test]
fn calls_return_past_data_and_across_pages() {
    let mut rig = Rig::new();
    rig.run(
        "s_call_b64 s[0:1], far
         s_getpc_b64 s[4:5]
         s_add_u32 s4, s4, 0x1000 - 8
         s_swappc_b64 s[0:1], s[4:5]
         s_endpgm
         .fill (0x1000 - 24) / 4, 4, 0xffffffff
         far: s_add_u32 s2, s2, 1
         s_setpc_b64 s[0:1]",
    );
    assert_eq!((rig.wave.scalar(2), rig.wave.scalar64(0)), (2, CODE + 20));
}

#[test]
fn fork_and_join_run_both_sides_with_their_lanes() {
    let mut rig = Rig::new();
    rig.wave.set_vcc(0xff);
    rig.run(
        "s_cbranch_i_fork vcc, taken
         s_mov_b64 s[10:11], exec
         s_branch join
         taken: s_mov_b64 s[12:13], exec
         join: s_cbranch_join s20",
    );
    assert_eq!((rig.wave.scalar64(10), rig.wave.scalar64(12), rig.wave.mode), (!0xff, 0xff, 0));
}

#[test]
fn a_wave_stops_for_the_device_and_goes_on_after() {
    let mut rig = Rig::new();
    rig.set(2, |lane| 10 + lane);
    rig.wave.set_exec(0b100);
    rig.wave.set_scalar(sreg::M0, 62 << 16);
    let first =
        rig.start("s_barrier\ns_sleep 2\ns_sendmsg sendmsg(MSG_INTERRUPT)\nds_gws_barrier v2 offset:3 gds");
    let gws = Stop::Gws { operation: Gws::Barrier, resource: 1, value: 12 };
    assert_eq!(
        [first, rig.resume(), rig.resume(), rig.resume(), rig.resume()],
        [Stop::Barrier, Stop::Sleep { cycles: 128 }, Stop::Message { id: 1 }, gws, Stop::End]
    );
}

#[test]
fn indexing_mode_moves_the_operands_that_it_selects() {
    let mut rig = Rig::new();
    (0..8).for_each(|register| rig.set(register, |_| register.into()));
    rig.run(
        "s_set_gpr_idx_on 3, gpr_idx(SRC0)
         v_mov_b32 v0, v2
         s_set_gpr_idx_mode gpr_idx(DST)
         s_set_gpr_idx_idx 5
         v_mov_b32 v1, v2
         s_set_gpr_idx_off
         v_mov_b32 v3, v4",
    );
    assert_eq!([0, 1, 3, 6].map(|register| rig.wave.row(Vreg::v(register)).0[9]), [5, 1, 4, 2]);
}

#[test]
fn vskip_passes_over_vector_instructions() {
    let mut rig = Rig::new();
    rig.number_dwords(7);
    rig.run("s_setvskip 2, 1\nds_read_b32 v1, v0\nflat_load_dword v1, v[4:5]\ns_setvskip 2, 0\nds_read_b32 v2, v0");
    rig.expect(1, |_| 0);
    rig.expect(2, |_| 7);
}

#[test]
fn code_that_a_wave_wrote_runs_once_it_invalidates_the_cache() {
    let mut rig = Rig::new();
    rig.wave.set_scalar64(0, CODE);
    rig.wave.set_scalar(2, u32::from_le_bytes(assemble("s_endpgm").try_into().unwrap()));
    rig.run("again: s_add_u32 s3, s3, 1\ns_store_dword s2, s[0:1], 0\ns_icache_inv\ns_branch again");
    assert_eq!(rig.wave.scalar(3), 1);
}

#[test]
fn code_may_end_with_its_mapping_but_not_run_past_it() {
    let mut rig = Rig::new();
    let last = CODE + SIZE - 4;
    rig.write(last, &assemble("s_mov_b32 s0, 5"));
    rig.wave.pc = last;
    let Stop::Fault(fault) = rig.resume() else { panic!() };
    assert_eq!((fault.kind, fault.pc, rig.wave.scalar(0)), (FaultKind::Unmapped(Access::Fetch), last + 4, 5));
}
