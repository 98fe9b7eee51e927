//! The vocabulary of the tables: shapes of operands, and traits of operations.

use crate::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub ty: Type,
    pub dwords: u8,
}

macro_rules! shapes {
    ($($name:ident $ty:ident $dwords:literal,)+) => {
        $(pub const $name: Shape = Shape { ty: Type::$ty, dwords: $dwords };)+
    };
}

shapes! {
    NO B32 0,
    B16 B16 1, B32 B32 1, B64 B64 2,
    F16 F16 1, F32 F32 1, F64 F64 2,
    PB16 PackedB16 1, PF16 PackedF16 1, PF32 PackedF32 2,
    X2 B32 2, X3 B32 3, X4 B32 4, X8 B32 8, X16 B32 16, X32 B32 32,
    F32X4 F32 4, F32X16 F32 16, F32X32 F32 32, F64X4 F64 8,
}

pub type Traits = u32;

macro_rules! traits {
    ($($(#[$doc:meta])* $name:ident,)+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),+ }
        $($(#[$doc])* pub const $name: Traits = 1 << Bit::$name as u32;)+
    };
}

traits! {
    /// These three say which modifiers the VOP3 form takes.
    CLAMP,
    OMOD,
    OP_SEL,
    /// Takes `abs` and `neg` though its sources are only bits.
    FLOAT_MODS,
    /// Has the bits of `abs` and `neg` on integer sources, where they do nothing.
    IDLE_MODS,
    /// Writes a lane mask besides its result.
    MASK_OUT,
    /// Its third source is a lane mask.
    MASK_IN,
    /// Its third source is its destination.
    ACCUMULATES,
    /// A literal is its second source, or its third.
    K_SECOND,
    K_THIRD,
    /// Has only the encoding of its table.
    SINGLE,
    NO_SDWA,
    NO_DPP,
    SCALAR_RESULT,
    /// Its first source is a vector register.
    VECTOR_FIRST,
    /// No source is a vector register, but for the first under [`VECTOR_FIRST`].
    SCALAR_SOURCES,
    /// Its result, or its source, is an accumulator.
    TO_ACC,
    FROM_ACC,
    /// Its sources are not packed: the bits of `neg_hi` mean `abs`.
    MIX,
    /// Packed, but with no choice of halves.
    NO_OP_SEL,
    MFMA,
    /// Has a 16-bit immediate or, outside SOPK and SOPP, one in place of an operand.
    IMMEDIATE,
    /// Its source is a register, never a constant.
    REGISTER_SOURCE,
    TWO_OFFSETS,
    /// Doesn't take the cache policy bit `scc`.
    NO_SCC,
    /// Has the bits of `glc` and `scc`, which some compilers set, though they do nothing.
    IDLE_POLICY,
    /// Its 64-bit source is signed, so a literal is sign extended.
    SIGNED,
    /// Global wave sync: needs `gds`, and has its data where others have their address.
    GWS,
    /// A load that can go to LDS, or the store that comes from there.
    LDS,
}

pub struct Form {
    pub result: Shape,
    pub sources: [Shape; 3],
    traits: Traits,
}

impl Form {
    pub const fn new(result: Shape, given: &[Shape], traits: Traits) -> Self {
        let mut sources = [NO; 3];
        sources.split_at_mut(given.len()).0.copy_from_slice(given);
        Self { result, sources, traits }
    }

    /// Whether it has any of `traits`.
    pub const fn has(&self, traits: Traits) -> bool {
        self.traits & traits != 0
    }
}
