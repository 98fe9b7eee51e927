use crate::exec::{
    sreg,
    testing::{Rig, assemble_each},
};

fn dword(rig: &Rig, offset: usize) -> u32 {
    u32::from_le_bytes(rig.lds[offset..][..4].try_into().unwrap())
}

/// Operations with their offsets, the registers that they name from `v4` on, and where each dword is.
const FORMS: [(&str, &str, &[&str], &[u32]); 8] = [
    ("_b32", "offset:260", &["v4"], &[260]),
    ("_b96", "offset:16", &["v[4:6]"], &[16, 20, 24]),
    ("_b128", "", &["v[4:7]"], &[0, 4, 8, 12]),
    ("2_b32", "offset0:2 offset1:3", &["v4", "v5"], &[8, 12]),
    ("2_b32", "offset0:3 offset1:2", &["v4", "v5"], &[12, 8]),
    ("2st64_b32", "offset0:1 offset1:6", &["v4", "v5"], &[256, 1536]),
    ("2_b64", "offset0:1", &["v[4:5]", "v[6:7]"], &[8, 12, 0, 4]),
    ("2st64_b64", "offset1:3", &["v[4:5]", "v[6:7]"], &[0, 4, 1536, 1540]),
];

#[test]
fn reads_beyond_the_end_give_zero() {
    let read = |(name, offsets, _, places): (_, _, _, &[u32])| {
        format!("ds_read{name} v[4:{}], v0 {offsets}", 3 + places.len())
    };
    let mut rig = Rig::new();
    rig.number_dwords(1);
    // Within LDS, partly beyond it, in runs that repeat, and in runs of one address.
    let layouts: [fn(u32) -> u32; 5] = [
        |lane| 16 * lane,
        |lane| 3588 + 16 * lane,
        |lane| lane % 16 * 4,
        |lane| lane / 16 * 64,
        |lane| lane % 4 * 128,
    ];
    for ((.., places), code) in FORMS.into_iter().zip(assemble_each(FORMS.map(read))) {
        for address in layouts {
            rig.set(0, address);
            rig.run_code(&code);
            for (register, place) in (4..).zip(places) {
                rig.expect(register, |lane| {
                    if address(lane) + place < 4096 { address(lane) + place + 1 } else { 0 }
                });
            }
        }
    }
}

#[test]
fn writes_beyond_the_end_are_dropped() {
    let write = |(name, offsets, data, _): (_, _, &[&str], _)| {
        format!("ds_write{name} v0, {} {offsets}", data.join(", "))
    };
    let mut rig = Rig::new();
    (4..8).for_each(|register| rig.set(register, |lane| u32::from(register) << 8 | lane));
    for ((name, .., places), code) in FORMS.into_iter().zip(assemble_each(FORMS.map(write))) {
        for start in [0, 3588] {
            rig.lds.fill(0);
            rig.set(0, |lane| start + 16 * lane);
            rig.run_code(&code);
            let mut expected = [0; 2048];
            for (register, place) in (4..).zip(places) {
                (0..64).for_each(|lane| {
                    expected[(start + 16 * lane + place) as usize / 4] = register << 8 | lane
                });
            }
            assert!((0..1024).all(|index| dword(&rig, 4 * index) == expected[index]), "{name} from {start}");
        }
    }
}

#[test]
fn a_negative_address_with_an_offset_is_in_range() {
    let mut rig = Rig::new();
    rig.number_dwords(0x8000);
    rig.set(0, |lane| (4 * lane).wrapping_sub(64));
    rig.run("ds_read_i16 v1, v0 offset:64");
    rig.expect(1, |lane| 0xffff_8000 + 4 * lane);
}

#[test]
fn some_addresses_come_from_m0() {
    let mut rig = Rig::new();
    rig.number_dwords(0);
    rig.wave.set_scalar(sreg::M0, 0x7_0100);
    rig.run(
        "ds_read_addtid_b32 v1 offset:8
         ds_write_addtid_b32 v1 offset:1024
         ds_append v2 offset:4
         s_mov_b64 exec, 7
         ds_consume v3 offset:4",
    );
    rig.expect(1, |lane| 0x108 + 4 * lane);
    rig.expect(2, |_| 0x104);
    rig.expect(3, |lane| if lane < 3 { 0x144 } else { 0 });
    assert_eq!([dword(&rig, 0x104), dword(&rig, 0x504)], [0x141, 0x10c]);
}

#[test]
fn permutes_take_nothing_from_inactive_lanes() {
    let mut rig = Rig::new();
    rig.set(0, |lane| 4 * lane);
    rig.set(1, |lane| 100 + lane);
    rig.wave.set_exec(!(1 << 7));
    rig.run("ds_bpermute_b32 v2, v0, v1 offset:8\nds_permute_b32 v3, v0, v1 offset:8");
    rig.expect(2, |lane| if lane == 5 || lane == 7 { 0 } else { 100 + (lane + 2) % 64 });
    rig.expect(3, |lane| if lane == 9 || lane == 7 { 0 } else { 100 + (lane + 62) % 64 });
}

#[test]
fn swizzles_stay_within_half_a_wave() {
    let cases: [(&str, [u32; 8]); 7] = [
        ("swizzle(QUAD_PERM,3,0,0,1)", [3, 0, 0, 1, 7, 4, 4, 5]),
        ("swizzle(SWAP,16)", [16, 17, 18, 19, 20, 21, 22, 23]),
        ("swizzle(REVERSE,8)", [7, 6, 5, 4, 3, 2, 1, 0]),
        ("swizzle(BROADCAST,4,2)", [2, 2, 2, 2, 6, 6, 6, 6]),
        ("0xc020", [1, 2, 3, 4, 5, 6, 7, 8]),
        ("0xc420", [31, 0, 1, 2, 3, 4, 5, 6]),
        ("0xe000", [0, 16, 8, 24, 4, 20, 12, 28]),
    ];
    let mut rig = Rig::new();
    rig.set(0, |lane| lane);
    for ((text, sources), code) in
        cases.iter().zip(assemble_each(cases.map(|c| format!("ds_swizzle_b32 v1, v0 offset:{}", c.0))))
    {
        rig.run_code(&code);
        let row = rig.wave.rows()[1].0;
        assert_eq!((&row[..8], &row[32..40]), (&sources[..], &sources.map(|lane| lane + 32)[..]), "{text}");
    }
}
