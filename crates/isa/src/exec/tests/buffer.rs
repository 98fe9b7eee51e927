use crate::exec::{
    sreg,
    testing::{DATA, Rig, assemble_each},
};

const SWIZZLED: u32 = 1 << 15;
/// Adds the lane's number, and interleaves 64 records.
const SCRATCH: u32 = 1 << 23 | 3 << 21;

fn rig(stride: u32, records: u32, flags: u32) -> Rig {
    let mut rig = Rig::new();
    rig.number_dwords(0);
    rig.wave.set_scalar64(0, DATA | u64::from(stride) << 48);
    rig.wave.set_scalar(2, records);
    rig.wave.set_scalar(3, flags);
    rig
}

#[test]
fn a_raw_buffer_is_checked_by_dword_with_the_scalar_offset() {
    for records in [100, 0x1000 + 100, 0x1000 + 518, 10_000] {
        let mut rig = rig(0, records, 0);
        rig.set(0, |lane| 8 * lane);
        rig.wave.set_scalar(4, 0x1000);
        rig.run("buffer_load_dwordx2 v[2:3], v0, s[0:3], s4 offen offset:8\nbuffer_store_dword v2, v0, s[0:3], 0 offen");
        let expected = |offset: u32| if 0x1004 + offset <= records { 0x1000 + offset } else { 0 };
        rig.expect(2, |lane| expected(8 * lane + 8));
        rig.expect(3, |lane| expected(8 * lane + 12));
        assert_eq!(rig.dword(DATA + 104), if records == 100 { 104 } else { expected(112) });
    }
}

#[test]
fn an_access_must_end_within_the_buffer() {
    let mut rig = rig(0, 7, 0);
    rig.write(DATA + 4, &[1, 2, 3, 4]);
    rig.run(
        "buffer_load_dword v0, off, s[0:3], 4
         buffer_load_ushort v1, off, s[0:3], 4
         buffer_load_ushort v2, off, s[0:3], 6
         buffer_load_ubyte v3, off, s[0:3], 6",
    );
    for (register, value) in [(0, 0), (1, 0x201), (2, 0), (3, 3)] {
        rig.expect(register, |_| value);
    }
}

#[test]
fn a_structured_buffer_is_checked_by_index() {
    let mut rig = rig(24, 10, 0);
    rig.set(0, |lane| lane);
    rig.set(1, |_| 16);
    rig.run("buffer_load_dword v2, v[0:1], s[0:3], 0 idxen offen offset:4");
    rig.expect(2, |lane| if lane < 10 { 24 * lane + 20 } else { 0 });
}

#[test]
fn scratch_is_swizzled_and_unchecked() {
    let mut rig = rig(SWIZZLED, 0, SCRATCH | 4 << 15);
    rig.set(0, |lane| (lane % 2 * 4).wrapping_sub(4));
    rig.wave.set_scalar(4, 0x400);
    rig.run(
        "buffer_load_dwordx2 v[2:3], v0, s[0:3], s4 offen offset:12
         buffer_store_short v2, off, s[0:3], 0 offset:6
         buffer_load_dword v4, off, s[0:3], 0 offset:6",
    );
    let first = |lane: u32| 0x600 + lane % 2 * 256 + 4 * lane;
    rig.expect(2, first);
    rig.expect(3, |lane| first(lane) + 256);
    rig.expect(4, |lane| (0x200 + 4 * lane) << 16 | first(lane));
}

#[test]
fn a_swizzled_buffer_interleaves_groups_of_records() {
    let mut rig = rig(SWIZZLED | 16, 64, 0);
    rig.set(0, |lane| lane);
    rig.run("buffer_load_dword v1, v0, s[0:3], 0 idxen offset:8");
    rig.expect(1, |lane| lane / 8 * 128 + 64 + lane % 8 * 4);
}

#[test]
fn buffers_and_lds_exchange_dwords_without_registers() {
    let mut rig = rig(0, 4096, 0);
    rig.set(0, |lane| 2048 - 4 * lane);
    rig.wave.set_scalar(sreg::M0, 16);
    rig.wave.set_exec(1 << 2);
    rig.run(
        "buffer_load_dword v0, s[0:3], 0 offen offset:8 lds\nbuffer_store_lds_dword s[0:3], 0 offset:8 lds",
    );
    assert_eq!((&rig.lds[32..36], rig.dword(DATA + 8)), (&2048u32.to_le_bytes()[..], 2048));
}

#[test]
fn typed_accesses_convert_both_ways() {
    let floats = |values: [f32; 4]| values.map(f32::to_bits);
    let cases = [
        ("8_8_8_8", "UNORM", 0xff_33_00_ffu64, floats([1.0, 0.0, 0.2, 1.0])),
        ("8_8", "SNORM", 0x7f_81, floats([-1.0, 1.0, 0.0, 1.0])),
        ("16_16", "SINT", 0x0005_fffe, [-2i32 as u32, 5, 0, 1]),
        ("16", "SSCALED", 0xfffd, floats([-3.0, 0.0, 0.0, 1.0])),
        ("16_16_16_16", "FLOAT", 0x4000_0000_b800_3c00, floats([1.0, -0.5, 0.0, 2.0])),
        ("2_10_10_10", "UINT", 3 << 30 | 7 << 20 | 6 << 10 | 5, [5, 6, 7, 3]),
        ("10_11_11", "FLOAT", 0x1c0 << 22 | 0x400 << 11 | 0x3c0, floats([1.0, 2.0, 0.5, 1.0])),
        ("32_32", "FLOAT", 0x7fc0_0001_0000_0001, [1, 0x7fc0_0001, 0, 0x3f80_0000]),
    ];
    let codes = assemble_each(cases.map(|(data, number, ..)| {
        let rest = format!("v[4:7], off, s[0:3], 0 format:[BUF_DATA_FORMAT_{data},BUF_NUM_FORMAT_{number}]");
        format!("tbuffer_load_format_xyzw {rest}\ntbuffer_store_format_xyzw {rest} offset:8")
    }));
    let mut rig = rig(0, 16, 0);
    for ((data, _, element, values), code) in cases.into_iter().zip(codes) {
        rig.write(DATA, &u128::from(element).to_le_bytes());
        rig.run_code(&code);
        (4..).zip(values).for_each(|(register, value)| rig.expect(register, |_| value));
        assert_eq!(rig.read(DATA + 8), element.to_le_bytes(), "{data}");
    }
}

#[test]
fn the_resource_selects_components_and_halves_are_packed() {
    // The second component, the constant 1, then the first; of two unsigned bytes as floats.
    let mut rig = rig(0, 2, 5 | 1 << 3 | 4 << 6 | 2 << 12 | 3 << 15);
    rig.write(DATA, &[2, 3]);
    rig.set(0, |lane| 2 * lane);
    (2..6).for_each(|register| rig.set(register, |_| 0x1111_2222));
    rig.run("buffer_load_format_d16_xyz v[2:3], v0, s[0:3], 0 offen\nbuffer_load_format_d16_hi_x v5, v0, s[0:3], 0 offen");
    rig.expect(2, |lane| if lane == 0 { 0x3c00_4200 } else { 0x3c00_0000 });
    rig.expect(3, |lane| if lane == 0 { 0x4000 } else { 0 });
    rig.expect(4, |_| 0x1111_2222);
    rig.expect(5, |lane| if lane == 0 { 0x4200_0000 } else { 0 });
}
