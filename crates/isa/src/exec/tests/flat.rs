use crate::exec::{
    Access, FaultKind, LDS_APERTURE, SCRATCH_APERTURE, Vreg, sreg,
    testing::{DATA, READ_ONLY, Rig, SEAM, SIZE, assemble_each},
};

const MASKS: [u64; 4] = [u64::MAX, 0xf0f0_0000_5555_fffe, 1 << 63, 0];
/// Uniform, in order for each size, reversed, in short runs, unaligned, and across two mappings.
const LAYOUTS: [fn(u64, u64) -> u64; 6] = [
    |_, _| 48,
    |lane, size| lane * size,
    |lane, _| 2048 - 16 * lane,
    |lane, size| lane / 8 * 256 + lane % 8 * size,
    |lane, _| 1 + 19 * lane,
    |lane, _| SIZE - 503 + 20 * lane,
];
const SIZES: [(&str, &str, u64); 6] = [
    ("ubyte", "v4", 1),
    ("ushort", "v4", 2),
    ("dword", "v4", 4),
    ("dwordx2", "v[4:5]", 8),
    ("dwordx3", "v[4:6]", 12),
    ("dwordx4", "v[4:7]", 16),
];

fn byte_at(offset: u64) -> u8 {
    (offset % 251) as u8
}

/// Inactive lanes get a wild address.
fn aim(rig: &mut Rig, mask: u64, offset: impl Fn(u64) -> u64) {
    rig.wave.set_exec(mask);
    rig.set64(0, |lane| if mask >> lane & 1 != 0 { DATA + offset(lane) + 8 } else { 0xbad });
}

#[test]
fn loads_get_their_bytes_in_every_layout_and_mask() {
    let mut rig = Rig::new();
    rig.write(DATA, &(0..2 * SIZE).map(byte_at).collect::<Vec<_>>());
    let codes =
        assemble_each(SIZES.map(|(ty, data, _)| format!("global_load_{ty} {data}, v[0:1], off offset:-8")));
    for ((_, _, size), code) in SIZES.into_iter().zip(codes) {
        for (layout, mask) in LAYOUTS.into_iter().flat_map(|layout| MASKS.map(|mask| (layout, mask))) {
            aim(&mut rig, mask, |lane| layout(lane, size));
            (4..9).for_each(|register| rig.set(register, |_| 0xdead));
            rig.run_code(&code);
            for index in 0..5 {
                rig.expect(4 + index as u16, |lane| {
                    let bytes = [0, 1, 2, 3].map(|byte| 4 * index + byte);
                    let loaded =
                        bytes.map(|at| if at < size { byte_at(layout(lane.into(), size) + at) } else { 0 });
                    if mask >> lane & 1 != 0 && 4 * index < size {
                        u32::from_le_bytes(loaded)
                    } else {
                        0xdead
                    }
                });
            }
        }
    }
}

#[test]
fn stores_change_just_their_bytes_in_every_layout_and_mask() {
    let store = |(ty, data, _): (&str, _, _)| {
        format!("global_store_{} v[0:1], {data}, off offset:-8", ty.replace('u', ""))
    };
    let mut rig = Rig::new();
    for ((_, _, size), code) in SIZES.into_iter().zip(assemble_each(SIZES.map(store))) {
        for (layout, mask) in LAYOUTS.into_iter().flat_map(|layout| MASKS.map(|mask| (layout, mask))) {
            let value = |lane: u64, at: u64| byte_at(16 * lane + at) + 1;
            for index in 0..4 {
                let word = |lane: u32| [0, 1, 2, 3].map(|byte| value(lane.into(), 4 * index + byte));
                rig.set(4 + index as u16, |lane| u32::from_le_bytes(word(lane)));
            }
            let start = (layout(0, size) / 4096 * 4096).max(layout(0, size).saturating_sub(2048));
            let mut expected = [0; 4096];
            rig.write(DATA + start, &expected);
            aim(&mut rig, mask, |lane| layout(lane, size));
            rig.run_code(&code);
            for lane in (0..64).filter(|lane| mask >> lane & 1 != 0) {
                (0..size)
                    .for_each(|at| expected[(layout(lane, size) + at - start) as usize] = value(lane, at));
            }
            assert_eq!(rig.read(DATA + start), expected, "{size} bytes under {mask:#x}");
        }
    }
}

#[test]
fn narrow_values_are_extended_and_placed_in_a_cleared_register() {
    let cases = [
        ("sbyte", 0xffff_ff81),
        ("sshort", 0xffff_9281),
        ("ubyte_d16", 0x0000_0081),
        ("sbyte_d16", 0x0000_ff81),
        ("sbyte_d16_hi", 0xff81_0000),
        ("short_d16_hi", 0x9281_0000),
    ];
    let mut rig = Rig::new();
    rig.write(DATA + 4, &[0x81, 0x92, 0x33]);
    rig.wave.set_scalar64(0, DATA - 0x8000_0000);
    rig.set(0, |_| 0x8000_0004);
    for ((_, value), code) in
        cases.iter().zip(assemble_each(cases.map(|c| format!("global_load_{} v1, v0, s[0:1]", c.0))))
    {
        rig.set(1, |_| 0x1111_2222);
        rig.run_code(&code);
        rig.expect(1, |_| *value);
    }
    rig.run(
        "global_store_byte_d16_hi v0, v1, s[0:1] offset:4\nglobal_store_short_d16_hi v0, v1, s[0:1] offset:6",
    );
    assert_eq!(rig.dword(DATA + 8), 0x9281_0081);
}

#[test]
fn accumulation_registers_follow_the_vector_registers() {
    let mut rig = Rig::new();
    rig.number_dwords(0);
    rig.wave.allocation.accum_offset = 12;
    rig.set64(0, |lane| DATA + 4 * lane);
    rig.run("global_load_dword a2, v[0:1], off");
    assert_eq!((rig.wave.row(Vreg::a(2)).0[5], rig.wave.rows()[14].0[5]), (20, 20));
}

#[test]
fn flat_addresses_reach_three_spaces_alone_or_at_once() {
    let mut rig = Rig::new();
    rig.number_dwords(0);
    rig.lds.iter_mut().skip(3).step_by(4).for_each(|byte| *byte = 1);
    rig.wave.set_scalar64(sreg::FLAT_SCRATCH, SEAM);
    let code = &assemble_each(["flat_load_dwordx2 v[2:3], v[0:1] offset:4"])[0];
    for space in [|_| 0, |_| 1, |_| 2, |lane: u32| lane as usize % 3] {
        rig.set64(0, |lane| [DATA, LDS_APERTURE, SCRATCH_APERTURE][space(lane as u32)] + 8);
        rig.run_code(code);
        rig.expect(2, |lane| [12, 0x100_000c, 0x8300 + 4 * lane][space(lane)]);
        rig.expect(3, |lane| [16, 0x100_0010, 0x8400 + 4 * lane][space(lane)]);
    }
}

#[test]
fn scratch_interleaves_the_lanes_by_dword() {
    let mut rig = Rig::new();
    rig.wave.set_scalar64(sreg::FLAT_SCRATCH, DATA);
    rig.wave.set_scalar(0, 10);
    rig.set(0, |_| 7);
    rig.set(1, |lane| 0x4433_2200 + lane);
    rig.run("scratch_store_dword off, v1, s0 offset:-4\nscratch_load_ushort v2, v0, off\nscratch_load_ubyte v3, off, s0 offset:-4");
    assert_eq!([rig.dword(DATA + 256 + 20), rig.dword(DATA + 512 + 20)], [0x2205_0000, 0x4433]);
    rig.expect(2, |_| 0x3322);
    rig.expect(3, |lane| lane);
}

#[test]
fn a_fault_names_the_first_bad_lane_and_leaves_the_registers() {
    let mut rig = Rig::new();
    rig.set64(0, |lane| SEAM + SIZE - 160 + 4 * lane);
    let fault = rig.fault("global_load_dword v0, v[0:1], off");
    assert_eq!(
        (fault.kind, fault.lane, fault.address),
        (FaultKind::Unmapped(Access::Read), Some(40), SEAM + SIZE)
    );
    rig.expect(0, |lane| SIZE as u32 - 160 + 4 * lane);

    rig.set64(0, |_| READ_ONLY);
    assert_eq!(rig.fault("global_store_dword v[0:1], v0, off").kind, FaultKind::ReadOnly);
    rig.set64(0, |lane| LDS_APERTURE + 128 * lane);
    let fault = rig.fault("flat_store_dword v[0:1], v0");
    assert_eq!((fault.kind, fault.lane), (FaultKind::Aperture(Access::Write), Some(32)));
}
