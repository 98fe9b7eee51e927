//! The vector ALU.

pub(crate) fn prepare(_: &crate::Instruction) -> Option<super::step::Step> {
    None
}
