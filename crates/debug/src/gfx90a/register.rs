//! The registers of a wave, as a debugger lists them.

use std::fmt;

use super::LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    Vector(u8),
    Accumulator(u8),
    Scalar(u8),
    /// One of the last six scalar registers that a kernel was given, by its number. Those hold
    /// `flat_scratch`, `xnack_mask` and `vcc`, and don't exist as [`Self::Scalar`].
    ScalarAlias(u8),
    /// `ttmp4` to `ttmp11`, and `ttmp13`.
    Trap(u8),
    M0,
    Pc,
    Mode,
    TrapStatus,
    XnackMask,
    FlatScratch,
    /// As the kernel would see it, without what stopping the wave changed.
    Status,
    Exec,
    Vcc,
}

use Register::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    Scalar,
    Vector,
    Trap,
    System,
    General,
}

impl RegisterClass {
    pub const ALL: [Self; 5] = [Self::Scalar, Self::Vector, Self::Trap, Self::System, Self::General];

    pub fn name(self) -> &'static str {
        ["scalar", "vector", "trap", "system", "general"][self as usize]
    }

    pub fn contains(self, register: Register) -> bool {
        let classes: &[Self] = match register {
            Vector(_) | Accumulator(_) => &[Self::Vector, Self::General],
            Scalar(_) => &[Self::Scalar, Self::General],
            ScalarAlias(_) => &[Self::Scalar],
            Trap(_) => &[Self::Trap],
            Mode | TrapStatus | XnackMask | FlatScratch | Status => &[Self::System],
            M0 | Pc | Exec | Vcc => &[Self::General],
        };
        classes.contains(&self)
    }
}

impl Register {
    pub(crate) const SCALARS: u8 = 102;

    /// Every register that some wave can have.
    pub fn all() -> impl Iterator<Item = Self> {
        let vectors = (0..=255).map(Vector).chain((0..=255).map(Accumulator));
        let scalars = (0..Self::SCALARS).map(Scalar).chain((0..Self::SCALARS).map(ScalarAlias));
        let named = [M0, Pc, Mode, TrapStatus, XnackMask, FlatScratch, Status, Exec, Vcc];
        vectors.chain(scalars).chain((4..=11).chain([13]).map(Trap)).chain(named)
    }

    /// In bytes.
    pub fn size(self) -> usize {
        match self {
            Vector(_) | Accumulator(_) => 4 * LANES,
            Pc | XnackMask | FlatScratch | Exec | Vcc => 8,
            _ => 4,
        }
    }

    pub fn dwarf(self) -> Option<u64> {
        match self {
            Pc => Some(16),
            Exec => Some(17),
            Scalar(number @ 0..64) => Some(32 + u64::from(number)),
            Status => Some(128),
            Vcc => Some(768),
            Scalar(number) => Some(1024 + u64::from(number)),
            Vector(number) => Some(2560 + u64::from(number)),
            Accumulator(number) => Some(3072 + u64::from(number)),
            _ => None,
        }
    }

    /// The bits that a write leaves as they are.
    pub fn read_only_bits(self) -> u64 {
        match self {
            Pc => 0b11,
            Mode => 0x0060_0000,
            TrapStatus => 0x0fc0_8200,
            Status => 0xf7cd_dee0,
            _ => 0,
        }
    }

    /// Whether writing another register can change this one.
    pub fn is_volatile(self) -> bool {
        matches!(self, ScalarAlias(_) | FlatScratch | XnackMask | Vcc | Status)
    }

    /// Whether writing this register can change another.
    pub fn changes_others(self) -> bool {
        matches!(self, ScalarAlias(_) | FlatScratch | XnackMask | Vcc | Exec)
    }

    /// Its type, in the notation that GDB reads.
    pub fn type_name(self) -> String {
        match self {
            Vector(_) | Accumulator(_) => format!("int32_t[{LANES}]"),
            Scalar(_) | ScalarAlias(_) => "int32_t".to_owned(),
            Trap(_) | M0 => "uint32_t".to_owned(),
            XnackMask | FlatScratch | Exec | Vcc => "uint64_t".to_owned(),
            Pc => "void (*)()".to_owned(),
            Status => self.flags_type(STATUS),
            Mode => self.flags_type(MODE),
            TrapStatus => self.flags_type(TRAP_STATUS),
        }
    }

    /// `fields` are words of the form `NAME@BITS`, or `NAME@BITS:ENUM` for one of [`ENUMS`].
    fn flags_type(self, fields: &str) -> String {
        let mut text = format!("flags32_t {self} {{");
        for (name, rest) in fields.split_whitespace().filter_map(|field| field.split_once('@')) {
            let (bits, enumeration) = rest.split_once(':').unwrap_or((rest, ""));
            let ty = match ENUMS.iter().find(|row| row.0 == enumeration) {
                Some((tag, _)) if text.contains(tag) => format!("enum {tag}"),
                Some((tag, values)) => format!("enum {tag} {{ {values} }}"),
                None if bits.contains('-') => "uint32_t".to_owned(),
                None => "bool".to_owned(),
            };
            text += &format!(" {ty} {name} @{bits};");
        }
        text + "}"
    }
}

const STATUS: &str = "SCC@0 SPI_PRIO@1-2 USER_PRIO@3-4 PRIV@5 TRAP_EN@6 TTRACE_EN@7 EXPORT_RDY@8 EXECZ@9 \
    VCCZ@10 IN_TG@11 IN_BARRIER@12 HALT@13 TRAP@14 TTRACE_CU_EN@15 VALID@16 ECC_ERR@17 SKIP_EXPORT@18 \
    PERF_EN@19 COND_DBG_USER@20 COND_DBG_SYS@21 ALLOW_REPLAY@22 FATAL_HALT@23 MUST_EXPORT@27";

const MODE: &str = "FP_ROUND.32@0-1:fp_round FP_ROUND.64_16@2-3:fp_round FP_DENORM.32@4-5:fp_denorm \
    FP_DENORM.64_16@6-7:fp_denorm DX10_CLAMP@8 IEEE@9 LOD_CLAMPED@10 DEBUG_EN@11 EXCP_EN.INVALID@12 \
    EXCP_EN.DENORM@13 EXCP_EN.DIV0@14 EXCP_EN.OVERFLOW@15 EXCP_EN.UNDERFLOW@16 EXCP_EN.INEXACT@17 \
    EXCP_EN.INT_DIV0@18 EXCP_EN.ADDR_WATCH@19 FP16_OVFL@23 POPS_PACKER0@24 POPS_PACKER1@25 DISABLE_PERF@26 \
    GPR_IDX_EN@27 VSKIP@28 CSP@29-31";

const TRAP_STATUS: &str = "EXCP.INVALID@0 EXCP.DENORM@1 EXCP.DIV0@2 EXCP.OVERFLOW@3 EXCP.UNDERFLOW@4 \
    EXCP.INEXACT@5 EXCP.INT_DIV0@6 EXCP.ADDR_WATCH@7 EXCP.MEM_VIOL@8 SAVE_CTX@10 ILLEGAL_INST@11 \
    EXCP_HI.ADDR_WATCH1@12 EXCP_HI.ADDR_WATCH2@13 EXCP_HI.ADDR_WATCH3@14 EXCP_CYCLE@16-21 XNACK_ERROR@28 \
    DP_RATE@29-31:dp_rate";

const ENUMS: [(&str, &str); 3] = [
    ("fp_round", "NEAREST_EVEN = 0, PLUS_INF = 1, MINUS_INF = 2, ZERO = 3"),
    ("fp_denorm", "FLUSH_SRC_DST = 0, FLUSH_DST = 1, FLUSH_SRC = 2, FLUSH_NONE = 3"),
    ("dp_rate", "NONE = 0, QUARTER = 1, FULL = 4"),
];

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Vector(number) => return write!(f, "v{number}"),
            Accumulator(number) => return write!(f, "a{number}"),
            Scalar(number) | ScalarAlias(number) => return write!(f, "s{number}"),
            Trap(number) => return write!(f, "ttmp{number}"),
            M0 => "m0",
            Pc => "pc",
            Mode => "mode",
            TrapStatus => "trapsts",
            XnackMask => "xnack_mask",
            FlatScratch => "flat_scratch",
            Status => "status",
            Exec => "exec",
            Vcc => "vcc",
        })
    }
}
