//! Register counts, from a kernel's descriptor.

/// The 64 bytes that a packet's kernel object points to.
pub(super) struct Descriptor(pub [u32; 16]);

impl Descriptor {
    pub fn entry_offset(&self) -> i64 {
        (u64::from(self.0[4]) | u64::from(self.0[5]) << 32) as i64
    }

    /// Scalar, vector and accumulation registers, as the GPU named `isa` allocates them.
    pub fn registers(&self, isa: &str) -> [u32; 3] {
        let (rsrc3, rsrc1, properties) = (self.0[11], self.0[12], self.0[14]);
        let vector_blocks = (rsrc1 & 0x3f) + 1;
        let model = isa.strip_prefix("gfx").unwrap_or(isa);
        // From gfx10 on, which has four digits, every wave gets all scalar registers.
        let scalar = if model.len() > 3 { 128 } else { ((rsrc1 >> 6 & 0xf) / 2 + 1) * 16 };
        if model == "90a" || model.starts_with("94") || model.starts_with("95") {
            // One file holds both kinds, and the descriptor says where the second starts.
            let vector = ((rsrc3 & 0x3f) + 1) * 4;
            return [scalar, vector, (vector_blocks * 8).saturating_sub(vector)];
        }
        let wave32 = properties >> 10 & 1 == 1;
        // On gfx125x the same field counts up to 1,024 registers.
        let block = if model.starts_with("125") { 8 } else { 4 };
        let vector = vector_blocks * if wave32 { 2 * block } else { block };
        [scalar, vector, if model == "908" { vector } else { 0 }]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_follow_each_architectures_granules() {
        let mut words = [0; 16];
        (words[4], words[5], words[11], words[12]) = (0xffff_f000, u32::MAX, 4, 3 << 6 | 3);
        let descriptor = Descriptor(words);
        assert_eq!(descriptor.entry_offset(), -0x1000);
        assert_eq!(descriptor.registers("gfx90a"), [32, 20, 12]);
        assert_eq!(descriptor.registers("gfx942"), [32, 20, 12]);
        assert_eq!(descriptor.registers("gfx908"), [32, 16, 16]);
        assert_eq!(descriptor.registers("gfx906"), [32, 16, 0]);
        words[14] = 1 << 10;
        assert_eq!(Descriptor(words).registers("gfx1100"), [128, 32, 0]);
        assert_eq!(Descriptor(words).registers("gfx1250"), [128, 64, 0]);
    }
}
