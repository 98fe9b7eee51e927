//! What each opcode of an architecture is: its operation, the shapes of its operands, and its traits.
//!
//! The tables are indexed while compiling, so decoding needs no set-up, lock or allocation.

use crate::{Architecture, Op};
pub use form::Form;

/// A table with this many opcodes. A row is `(result <- sources; traits) { opcode operation ... }`.
macro_rules! table {
    ($length:literal: $(
        ($result:ident <- $($source:ident)* $(; $($trait:ident)+)?) { $($opcode:literal $op:ident)+ }
    )+) => {
        &$crate::tables::index::<$length>(&[$((
            Form::new($result, &[$($source),*], 0 $($(| $trait)+)?),
            &[$(($opcode, $crate::Op::$op)),+],
        )),+])
    };
}

pub mod form;
mod gfx90a;

pub type Table = &'static [Option<(Op, &'static Form)>];

pub struct Tables {
    pub sop1: Table,
    pub sop2: Table,
    pub sopk: Table,
    pub sopc: Table,
    pub sopp: Table,
    /// The sources are the base and the data.
    pub smem: Table,
    pub vop1: Table,
    pub vop2: Table,
    pub vopc: Table,
    /// Only the operations that have no shorter encoding.
    pub vop3: Table,
    pub vop3p: Table,
    /// Where the opcodes of VOP2 and VOP1 start among those of VOP3. VOPC's start at zero.
    pub vop2_in_vop3: u32,
    pub vop1_in_vop3: u32,
    /// The sources are the address and the two data.
    pub ds: Table,
    /// In these five, the source is the data. An operation with a result too is an atomic.
    pub flat: Table,
    pub global: Table,
    pub scratch: Table,
    pub mubuf: Table,
    pub mtbuf: Table,
}

impl Tables {
    pub fn of(architecture: Architecture) -> &'static Self {
        match architecture {
            Architecture::Gfx90a => &gfx90a::TABLES,
        }
    }
}

const fn index<const N: usize>(rows: &'static [(Form, &[(usize, Op)])]) -> [Option<(Op, &'static Form)>; N] {
    let mut table = [None; N];
    let mut row = 0;
    while row < rows.len() {
        let (form, members) = &rows[row];
        let mut member = 0;
        while member < members.len() {
            let (opcode, op) = members[member];
            assert!(table[opcode].is_none(), "an opcode is listed twice");
            table[opcode] = Some((op, form));
            member += 1;
        }
        row += 1;
    }
    table
}
