//! A traced function's instructions, and the places where a wave can come into the traced part.
//!
//! Only those places get a breakpoint. A wave that is not traced stops there and nowhere else, and one
//! that is runs at full speed outside the part, callees included.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use wavetap_debug::gfx90a::{INSTRUCTION_ALIGNMENT, decode};
use wavetap_isa::{Flow, Instruction};

use crate::SourceLine;

/// The calling convention keeps the return address in `s[30:31]`.
const RETURN_ADDRESS: u8 = 30;

/// An instruction that traced waves are stepped through.
#[derive(Debug)]
pub struct Site {
    pub instruction: Instruction,
    /// Its line up to the registers. `None` if it is stepped only to see where the wave goes.
    pub text: Option<String>,
    pub source: Option<SourceLine>,
}

/// All by offset in the function.
#[derive(Debug)]
pub struct Listing {
    pub sites: BTreeMap<u64, Rc<Site>>,
    pub entrances: BTreeSet<u64>,
}

impl Listing {
    pub fn new(
        label: &str,
        code: &[u8],
        logged: &RangeInclusive<u64>,
        source: impl Fn(u64) -> Option<SourceLine>,
    ) -> Self {
        let (mut all, mut offset) = (BTreeMap::new(), 0);
        while let Some(rest) = code.get(offset as usize..).filter(|rest| !rest.is_empty()) {
            let instruction = decode(rest).ok();
            all.extend(instruction.map(|instruction| (offset, instruction)));
            offset += instruction.map_or(INSTRUCTION_ALIGNMENT, |instruction| instruction.size.into());
        }
        // A computed jump from outside could land anywhere inside.
        let is_open =
            all.iter().any(|(offset, instruction)| !logged.contains(offset) && jumps_unseen(instruction));
        let stepped =
            if is_open && all.keys().any(|at| logged.contains(at)) { &(0..=u64::MAX) } else { logged };

        let mut entrances = BTreeSet::from_iter(all.keys().copied().find(|offset| stepped.contains(offset)));
        for (&offset, instruction) in &all {
            if !stepped.contains(&offset) {
                entrances.extend(instruction.branch_target(offset));
            }
            if matches!(instruction.flow(offset), Flow::Call { .. } | Flow::IndirectCall { .. }) {
                entrances.insert(offset + u64::from(instruction.size));
            }
        }
        all.retain(|offset, _| stepped.contains(offset));
        entrances.retain(|offset| all.contains_key(offset));
        let site = |(offset, instruction): (u64, Instruction)| {
            let text = logged.contains(&offset).then(|| format!("{label}+{offset}: {instruction}"));
            (offset, Rc::new(Site { instruction, text, source: source(offset) }))
        };
        Self { sites: all.into_iter().map(site).collect(), entrances }
    }
}

fn jumps_unseen(instruction: &Instruction) -> bool {
    match instruction.flow(0) {
        Flow::IndirectBranch { pair } => pair != RETURN_ADDRESS,
        flow => matches!(flow, Flow::IndirectConditionalBranch { .. } | Flow::Special | Flow::Unknown),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOP: u32 = 0xbf80_0000;
    const SKIP_TWO: u32 = 0xbf84_0002;
    const CALL: u32 = 0xbe9e_1e04;
    const JUMP: u32 = 0xbe80_1d04;
    const RETURN: u32 = 0xbe80_1d1e;

    /// The entrances, and the offsets that are stepped.
    fn plan(words: &[u32], logged: RangeInclusive<u64>) -> [Vec<u64>; 2] {
        let code: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let listing = Listing::new("f", &code, &logged, |_| None);
        [listing.entrances.into_iter().collect(), listing.sites.into_keys().collect()]
    }

    #[test]
    fn a_part_is_entered_at_its_start_by_branches_from_outside_and_after_calls() {
        let code = [SKIP_TWO, NOP, NOP, NOP, CALL, NOP, RETURN];
        assert_eq!(plan(&code, 0..=u64::MAX)[0], [0, 20]);
        assert_eq!(plan(&code, 5..=16), [vec![8, 12], vec![8, 12, 16]]);
        assert_eq!(plan(&code, 100..=200), [vec![], vec![]]);
    }

    #[test]
    fn a_computed_jump_outside_the_part_has_the_whole_function_stepped() {
        assert_eq!(plan(&[NOP, JUMP, NOP, NOP], 8..=12), [vec![0], vec![0, 4, 8, 12]]);
    }
}
