//! Seeded chance with no state: an outcome depends on what it is for, not on thread timing.

/// A number below `limit`, fixed by `seed` and `keys`.
pub fn below(limit: u64, seed: u64, keys: [u64; 2]) -> u64 {
    let bits = keys.iter().fold(mix(seed), |bits, key| mix(bits ^ key));
    ((u128::from(bits) * u128::from(limit)) >> 64) as u64
}

/// One step of SplitMix64.
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
