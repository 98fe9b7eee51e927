use crate::exec::{
    FaultKind, LDS_APERTURE, SCRATCH_APERTURE, Stop, sreg,
    testing::{DATA, Rig, assemble, assemble_each},
};

const MINUS_ONE: u64 = 0xffff_ffff;

const fn single(value: f32) -> u64 {
    value.to_bits() as u64
}

/// An operation, the value in memory, its two operands, and the value that it must leave.
type Case = (&'static str, u64, u64, u64, u64);

const GLOBAL: &[Case] = &[
    ("swap", 1, 2, 0, 2),
    ("cmpswap", 1, 2, 1, 2),
    ("cmpswap", 1, 2, 2, 1),
    ("cmpswap_x2", 1 << 32, 2, 0, 1 << 32),
    ("add", MINUS_ONE, 2, 0, 1),
    ("add_x2", MINUS_ONE, 2, 0, 0x1_0000_0001),
    ("sub", 1, 2, 0, MINUS_ONE),
    ("smin", 1, MINUS_ONE, 0, MINUS_ONE),
    ("smin_x2", 1, MINUS_ONE, 0, 1),
    ("umin", 1, MINUS_ONE, 0, 1),
    ("smax", MINUS_ONE, 1, 0, 1),
    ("umax", 1, MINUS_ONE, 0, MINUS_ONE),
    ("and", 12, 10, 0, 8),
    ("or", 12, 10, 0, 14),
    ("xor", 12, 10, 0, 6),
    ("inc", 4, 5, 0, 5),
    ("inc", 5, 5, 0, 0),
    ("dec", 5, 5, 0, 4),
    ("dec", 0, 5, 0, 5),
    ("dec", 6, 2, 0, 2),
    ("add_f32", single(1.5), single(-4.0), 0, single(-2.5)),
    ("add_f32", 1, 1, 0, 0),
    ("pk_add_f16", 0x3c00_4000, 0x3800_bc00, 0, 0x3e00_3c00),
    ("add_f64", 1, 1, 0, 2),
    ("min_f64", 0, (-0f64).to_bits(), 0, (-0f64).to_bits()),
    ("min_f64", f64::NAN.to_bits(), 3f64.to_bits(), 0, 3f64.to_bits()),
    ("max_f64", 3f64.to_bits(), f64::NAN.to_bits(), 0, 3f64.to_bits()),
];

const LDS: &[Case] = &[
    ("add_rtn_u32", 1, 2, 0, 3),
    ("rsub_rtn_u64", 1, 5, 0, 4),
    ("min_rtn_i32", 1, MINUS_ONE, 0, MINUS_ONE),
    ("max_rtn_u32", 1, MINUS_ONE, 0, MINUS_ONE),
    ("max_rtn_f32", single(-2.0), single(-1.0), 0, single(-1.0)),
    ("add_rtn_f32", 1, 1, 0, 2),
    ("add_rtn_f64", 1f64.to_bits(), 2f64.to_bits(), 0, 3f64.to_bits()),
    ("wrxchg_rtn_b32", 1, 2, 0, 2),
    ("mskor_rtn_b32", 0xff, 0x3c, 0x104, 0x1c7),
    ("cmpst_rtn_b32", 1, 1, 2, 2),
    ("cmpst_rtn_b64", 1, 2, 1, 1),
    ("cmpst_rtn_f32", single(-0.0), 0, 7, 7),
    ("wrap_rtn_b32", 5, 3, 10, 2),
    ("wrap_rtn_b32", 2, 3, 10, 12),
    ("condxchg32_rtn_b64", 0x1_0000_0002, 0x8000_0003_0000_0004, 0, 0x3_0000_0002),
];

fn is_wide(name: &str) -> bool {
    name.ends_with("x2") || name.ends_with("64")
}

/// `count` of an operation's values, from register `first` on.
fn registers(name: &str, first: u16, count: u16) -> String {
    format!("v[{first}:{}]", first + count * (1 + u16::from(is_wide(name))) - 1)
}

/// The operands are in adjacent registers from `v4` on, and the old value comes back in `v2`.
fn check(cases: &[Case], in_lds: bool, text: impl Fn(&str) -> String) {
    let mut rig = Rig::new();
    rig.wave.mode = 0xf0;
    rig.wave.set_exec(1 << 9);
    rig.set64(0, |_| if in_lds { 0 } else { DATA });
    for (&(name, old, a, b, new), code) in
        cases.iter().zip(assemble_each(cases.iter().map(|case| text(case.0))))
    {
        rig.write(DATA, &old.to_le_bytes());
        rig.lds[..8].copy_from_slice(&old.to_le_bytes());
        rig.set64(2, |_| 0);
        rig.set64(4, |_| a);
        rig.set64(5 + u16::from(is_wide(name)), |_| b);
        rig.run_code(&code);
        let left = if in_lds { rig.lds[..8].try_into().unwrap() } else { rig.read(DATA) };
        let returned = u64::from(rig.wave.rows()[2].0[9]) | u64::from(rig.wave.rows()[3].0[9]) << 32;
        assert_eq!((u64::from_le_bytes(left), returned), (new, old), "{name}");
    }
}

#[test]
fn each_global_atomic_leaves_its_value_and_returns_the_old() {
    check(GLOBAL, false, |name| {
        let data = registers(name, 4, 1 + u16::from(name.starts_with("cmpswap")));
        format!("global_atomic_{name} {}, v[0:1], {data}, off glc", registers(name, 2, 1))
    });
}

#[test]
fn each_lds_atomic_leaves_its_value_and_returns_the_old() {
    check(LDS, true, |name| {
        let mut text = format!("ds_{name} {}, v0, {}", registers(name, 2, 1), registers(name, 4, 1));
        if ["mskor", "cmpst", "wrap"].iter().any(|verb| name.starts_with(verb)) {
            text += &format!(", {}", registers(name, 5 + u16::from(is_wide(name)), 1));
        }
        text
    });
}

#[test]
fn lanes_take_turns_in_every_space() {
    let mut rig = Rig::new();
    rig.wave.set_scalar64(sreg::FLAT_SCRATCH, DATA + 0x1000);
    rig.set64(0, |lane| [DATA, DATA, LDS_APERTURE, SCRATCH_APERTURE][lane as usize % 4]);
    rig.set64(2, |_| 0x2_0000_0001);
    rig.run("flat_atomic_add_x2 v[4:5], v[0:1], v[2:3] glc");
    rig.expect(4, |lane| [lane / 2, lane / 2 + 1, lane / 4, 0][lane as usize % 4]);
    let scratch = [0, 256].map(|dword| rig.dword(DATA + 0x1000 + 12 + dword));
    assert_eq!((rig.dword(DATA), rig.dword(DATA + 4), rig.lds[0], scratch), (32, 64, 16, [1, 2]));
}

#[test]
fn a_double_exchange_swaps_two_places() {
    let mut rig = Rig::new();
    rig.number_dwords(0);
    rig.wave.set_exec(1);
    rig.set64(2, |_| 0x7_0000_0006);
    rig.run("ds_wrxchg2st64_rtn_b32 v[2:3], v0, v3, v2 offset0:1 offset1:2");
    assert_eq!(
        (rig.wave.rows()[2].0[0], rig.wave.rows()[3].0[0], rig.lds[256], rig.lds[512]),
        (256, 512, 7, 6)
    );
}

#[test]
fn a_buffer_atomic_out_of_range_does_nothing() {
    let mut rig = Rig::new();
    rig.number_dwords(1);
    rig.wave.set_scalar64(0, DATA);
    rig.wave.set_scalar(2, 8);
    rig.set(0, |lane| 4 * lane);
    rig.set(1, |_| 100);
    rig.run("buffer_atomic_add v1, v0, s[0:3], 0 offen glc");
    rig.expect(1, |lane| if lane < 2 { 1 + 4 * lane } else { 0 });
    assert_eq!([rig.dword(DATA + 4), rig.dword(DATA + 8)], [105, 9]);
}

#[test]
fn a_misaligned_atomic_faults() {
    let mut rig = Rig::new();
    rig.set64(0, |_| DATA + 4);
    assert_eq!(rig.fault("global_atomic_add_x2 v[0:1], v[2:3], off").kind, FaultKind::Misaligned);
}

#[test]
fn workers_share_a_program_and_lose_no_update() {
    let mut rig = Rig::new();
    rig.set64(0, |lane| DATA + lane % 2 * 4);
    rig.set(2, |_| 1);
    rig.load(&assemble(
        "again: global_atomic_add v[0:1], v2, off
         s_add_u32 s0, s0, 1
         s_cmpk_lt_u32 s0, 1000
         s_cbranch_scc1 again
         s_endpgm",
    ));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert_eq!(rig.program.run(&mut rig.wave.clone(), &mut [], &rig.memory, 1 << 20), Stop::End)
            });
        }
    });
    assert_eq!([rig.dword(DATA), rig.dword(DATA + 4)], [128_000; 2]);
}
