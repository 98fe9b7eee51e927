//! An instruction's operand: where its value is, how wide it is, and how it is modified on the way.

/// Numbers in the scalar register file that have names. `s0` to `s101` come before them.
pub mod scalar {
    pub const FLAT_SCRATCH: u8 = 102;
    pub const XNACK_MASK: u8 = 104;
    pub const VCC: u8 = 106;
    /// The first of the trap handler's sixteen registers.
    pub const TTMP: u8 = 108;
    pub const M0: u8 = 124;
    pub const EXEC: u8 = 126;
}

/// Where an operand's value is. A register is the first of [`Operand::dwords`], all inside their file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// The instruction has no such operand, or has it `off`.
    #[default]
    None,
    /// A scalar register by its hardware number, below 128: see [`scalar`].
    Scalar(u8),
    Vector(u8),
    /// `aN`, counted from the kernel's accumulation offset.
    Accumulator(u8),
    /// An inline constant or a literal, as the bits that an operand of this type receives.
    /// The upper half is zero unless the type has 64 bits; a 16-bit type uses only its 16.
    Constant(u64),
    Special(Special),
}

/// A value that can be read like a register, but not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    SharedBase,
    SharedLimit,
    PrivateBase,
    PrivateLimit,
    PopsExitingWaveId,
    Vccz,
    Execz,
    Scc,
}

/// What an operand holds. It decides what a constant means and which modifiers apply.
/// Signedness is the operation's business.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    B16,
    /// Also every run of registers that is only data, whatever its length.
    #[default]
    B32,
    B64,
    F16,
    F32,
    F64,
    PackedB16,
    PackedF16,
    /// Two registers. A constant fills the low one only.
    PackedF32,
}

impl Type {
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::PackedF16 | Self::PackedF32)
    }
}

/// The part of a register that an SDWA instruction reads or writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Select {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    #[default]
    Dword,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Operand {
    pub place: Place,
    pub ty: Type,
    /// The width in registers; 0 if the operand is absent.
    pub dwords: u8,
    /// Takes the absolute value of a float source, before `neg`.
    pub abs: bool,
    pub neg: bool,
    /// Extends the sign of the selected part of an integer source (SDWA).
    pub sext: bool,
    pub select: Select,
    /// The constant is the word that follows the instruction.
    pub literal: bool,
}

impl Operand {
    pub const NONE: Self = Self::new(Place::None, Type::B32, 0);

    pub const fn new(place: Place, ty: Type, dwords: u8) -> Self {
        Self { place, ty, dwords, abs: false, neg: false, sext: false, select: Select::Dword, literal: false }
    }

    pub const fn is_present(&self) -> bool {
        !matches!(self.place, Place::None)
    }
}

/// A float that a source field can name, in each width.
pub(crate) struct InlineFloat {
    pub text: &'static str,
    pub half: u16,
    pub single: f32,
    pub double: f64,
}

impl InlineFloat {
    const fn new(text: &'static str, half: u16, double: f64) -> Self {
        Self { text, half, single: double as f32, double }
    }

    /// A 16-bit integer operand receives the low half of the single.
    pub fn bits(&self, ty: Type) -> u64 {
        match ty {
            Type::F16 | Type::PackedF16 => self.half.into(),
            Type::B64 | Type::F64 => self.double.to_bits(),
            _ => self.single.to_bits().into(),
        }
    }
}

/// In the order of their codes. The last is 1/2π, whose double is rounded down.
pub(crate) const INLINE_FLOATS: [InlineFloat; 9] = [
    InlineFloat::new("0.5", 0x3800, 0.5),
    InlineFloat::new("-0.5", 0xb800, -0.5),
    InlineFloat::new("1.0", 0x3c00, 1.0),
    InlineFloat::new("-1.0", 0xbc00, -1.0),
    InlineFloat::new("2.0", 0x4000, 2.0),
    InlineFloat::new("-2.0", 0xc000, -2.0),
    InlineFloat::new("4.0", 0x4400, 4.0),
    InlineFloat::new("-4.0", 0xc400, -4.0),
    InlineFloat::new("0.15915494", 0x3118, f64::from_bits(0x3fc4_5f30_6dc9_c882)),
];
