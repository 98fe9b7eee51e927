//! Which operations of a kind a service asks for.

use wavetap_abi::sdk::ROCPROFILER_STATUS_ERROR_OPERATION_NOT_FOUND;

use crate::status::{Result, require};

/// About twice the operations of the largest kind.
const MOST: i32 = 1024;

pub(crate) struct Operations {
    bits: Box<[u64]>,
    /// The tool listed them, instead of taking all.
    pub are_named: bool,
}

impl Operations {
    /// An empty list means all of the kind's `count` operations. One that the kind lacks, as from a
    /// tool built against newer headers, never happens and is harmless, unless no release could have it.
    pub fn new(list: &[i32], count: usize) -> Result<Self> {
        let mut bits = vec![if list.is_empty() { u64::MAX } else { 0 }; count.max(1).div_ceil(64)];
        for &operation in list {
            require((0..MOST).contains(&operation), ROCPROFILER_STATUS_ERROR_OPERATION_NOT_FOUND)?;
            let operation = operation as usize;
            if let Some(word) = bits.get_mut(operation / 64) {
                *word |= 1 << (operation % 64);
            }
        }
        Ok(Self { bits: bits.into(), are_named: !list.is_empty() })
    }

    #[inline]
    pub fn contains(&self, operation: u32) -> bool {
        self.bits.get(operation as usize / 64).is_some_and(|word| word >> (operation % 64) & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_selects_its_operations_and_an_empty_one_selects_all() {
        let some = Operations::new(&[1, 70, 900], 100).unwrap();
        assert!((0..100).filter(|&operation| some.contains(operation)).eq([1, 70]));
        let all = Operations::new(&[], 100).unwrap();
        assert!((0..100).all(|operation| all.contains(operation)));
        assert!(Operations::new(&[-1], 100).is_err());
    }
}
