use crate::exec::{
    FaultKind, Stop, Watch, mode, status,
    testing::{CODE, DATA, Rig, assemble},
    trapsts,
};

const HANDLER: u64 = CODE + 0x1000;

#[test]
fn a_handler_sees_the_trap_and_its_halt_holds_only_after_it_returns() {
    let mut rig = Rig::new();
    let handler = "s_bitset1_b32 ttmp12, 13
                   s_add_u32 ttmp0, ttmp0, 4
                   s_setreg_b32 hwreg(HW_REG_STATUS), ttmp12
                   s_mov_b32 ttmp4, 9
                   s_rfe_b64 ttmp[0:1]";
    rig.write(HANDLER, &assemble(handler));
    (rig.wave.tba, rig.wave.tma) = (HANDLER, 0x12_3456_7800);
    assert_eq!(rig.start("s_cmp_eq_u32 0, 0\ns_trap 3\ns_cselect_b32 s0, 1, 2"), Stop::Trap { id: 3 });
    rig.wave.enter_trap(3, true);
    let seen = [0, 1, 11, 14, 15].map(|index| rig.wave.ttmp(index));
    assert_eq!(seen, [CODE as u32 + 4, 3 << 16, 1 << 23, 0x3456_7800, 0x12]);

    assert_eq!([rig.resume(), rig.resume()], [Stop::Halt, Stop::Halt]);
    assert_eq!((rig.wave.pc, rig.wave.ttmp(4), rig.wave.is_privileged()), (CODE + 8, 9, false));
    rig.wave.set_status(rig.wave.status() & !status::HALT);
    assert_eq!((rig.resume(), rig.wave.scalar(0)), (Stop::End, 1));
}

#[test]
fn a_kernel_cannot_do_what_only_the_handler_may() {
    let mut rig = Rig::new();
    rig.run("s_mov_b32 ttmp4, 1\ns_setreg_imm32_b32 hwreg(HW_REG_STATUS), 0x2020");
    assert_eq!((rig.wave.ttmp(4), rig.wave.is_privileged()), (0, false));
    assert_eq!(rig.fault("s_rfe_b64 s[0:1]").kind, FaultKind::Illegal);
}

#[test]
fn single_steps_stop_after_each_instruction_outside_the_handler() {
    let mut rig = Rig::new();
    rig.write(HANDLER, &assemble("s_nop 0\ns_rfe_b64 ttmp[0:1]"));
    (rig.wave.mode, rig.wave.tba) = (mode::DEBUG, HANDLER);
    let mut stop = rig.start("s_nop 0\ns_branch 1\ns_nop 0\ns_barrier\ns_mov_b32 s0, 1000");
    let mut seen = Vec::new();
    while stop != Stop::End {
        if stop == Stop::SingleStep {
            seen.push(rig.wave.pc - CODE);
            rig.wave.enter_trap(0, true);
        } else {
            assert_eq!((stop, seen.len()), (Stop::Barrier, 2));
        }
        stop = rig.resume();
    }
    assert_eq!(seen, [4, 12, 16, 24]);
}

#[test]
fn a_watch_stops_the_wave_after_an_access_of_its_kind() {
    let mut rig = Rig::new();
    rig.memory.watches[2] =
        Some(Watch { address: DATA + 64, mask: !63, reads: false, writes: true, atomics: true });
    rig.set64(0, |lane| DATA + lane / 63 * 62);
    rig.set(2, |_| u32::MAX);
    let source = "global_load_dword v3, v[0:1], off
                  global_store_short v[0:1], v2, off
                  global_store_dword v[0:1], v2, off";
    rig.run(source);
    rig.write(DATA + 64, &[0; 4]);
    rig.wave.mode = mode::ADDRESS_WATCH;
    assert_eq!(rig.start(source), Stop::Watch);
    assert_eq!((rig.wave.pc, rig.wave.trapsts, rig.dword(DATA + 64)), (CODE + 24, 1 << 13, 0xffff));
}

#[test]
fn each_kind_of_fault_sets_its_own_bits() {
    let violation = trapsts::MEMORY_VIOLATION;
    for (source, address, bits) in [
        ("global_load_dword v2, v[0:1], off", 0x1000, violation | trapsts::XNACK_ERROR),
        ("global_load_dword v2, v[0:1], off", 1 << 60, violation),
        (".long 0xffffffff", 0, trapsts::ILLEGAL_INSTRUCTION),
    ] {
        let mut rig = Rig::new();
        rig.set64(0, |_| address);
        let fault = rig.fault(&format!("s_mov_b32 s0, 1\n{source}"));
        assert_eq!((fault.instruction.as_str(), fault.pc, rig.wave.pc), (source, CODE + 4, CODE + 4));
        assert_eq!((rig.wave.trapsts, rig.wave.scalar(0)), (bits, 1));
    }
}
