//! Sizes, alignments and offsets, by the x86-64 System V rules.

use crate::declaration::{Declaration, Type};
use crate::model::{Class, Description, Kind, Member, Record};

/// What a type is, once its aliases are followed.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    /// `void`, or an opaque struct.
    Unsized,
    Bool,
    Integer {
        size: usize,
        signed: bool,
    },
    Float {
        size: usize,
    },
    Enum {
        signed: bool,
    },
    Pointer,
    Record {
        name: &'a str,
        record: &'a Record,
    },
}

pub(crate) struct Layout {
    pub size: usize,
    pub align: usize,
    /// Where each member starts, in bits.
    pub bit_offsets: Vec<usize>,
}

/// One of C's own types: its shape and its name in Rust.
pub(crate) fn primitive(name: &str) -> Option<(Shape<'static>, &'static str)> {
    let signed = |size| Shape::Integer { size, signed: true };
    let unsigned = |size| Shape::Integer { size, signed: false };
    Some(match name {
        "void" => (Shape::Unsized, "c_void"),
        "bool" => (Shape::Bool, "bool"),
        "char" => (signed(1), "c_char"),
        "int8_t" => (signed(1), "i8"),
        "int16_t" | "short" => (signed(2), "i16"),
        "int32_t" | "int" | "pid_t" => (signed(4), "i32"),
        "int64_t" | "long" | "long long" => (signed(8), "i64"),
        "uint8_t" | "unsigned char" => (unsigned(1), "u8"),
        "uint16_t" | "unsigned short" => (unsigned(2), "u16"),
        "uint32_t" | "unsigned int" | "unsigned" => (unsigned(4), "u32"),
        "uint64_t" | "unsigned long" | "unsigned long long" => (unsigned(8), "u64"),
        "size_t" => (unsigned(8), "usize"),
        "float" => (Shape::Float { size: 4 }, "f32"),
        "double" => (Shape::Float { size: 8 }, "f64"),
        _ => return None,
    })
}

impl Description {
    pub(crate) fn try_shape(&self, name: &str) -> Option<Shape<'_>> {
        if let Some((shape, _)) = primitive(name) {
            return Some(shape);
        }
        Some(match self.find(name)?.1 {
            Kind::Typedef(alias) if !alias.ty.is_pointer() => self.try_shape(&alias.ty.base)?,
            Kind::Enum(enumeration) => Shape::Enum { signed: enumeration.is_signed() },
            Kind::Record { name, record } => Shape::Record { name, record },
            Kind::Sketch { class: Class::Enum, .. } => Shape::Enum { signed: false },
            Kind::Sketch { class: Class::Opaque, .. } => Shape::Unsized,
            _ => Shape::Pointer,
        })
    }

    /// The shape of `ty` with all its stars taken off.
    pub(crate) fn base_shape(&self, ty: &Type) -> Shape<'_> {
        self.try_shape(&ty.base).expect("types were validated")
    }

    pub(crate) fn shape(&self, ty: &Type) -> Shape<'_> {
        if ty.is_pointer() { Shape::Pointer } else { self.base_shape(ty) }
    }

    pub(crate) fn size_and_align(&self, shape: Shape) -> (usize, usize) {
        match shape {
            Shape::Unsized => (0, 1),
            Shape::Bool => (1, 1),
            Shape::Integer { size, .. } | Shape::Float { size } => (size, size),
            Shape::Enum { .. } => (4, 4),
            Shape::Pointer => (8, 8),
            Shape::Record { record, .. } => {
                let layout = self.layout(record);
                (layout.size, layout.align)
            }
        }
    }

    pub(crate) fn field_size(&self, field: &Declaration) -> usize {
        self.size_and_align(self.shape(&field.ty)).0 * field.array.unwrap_or(1)
    }

    pub(crate) fn layout(&self, record: &Record) -> Layout {
        let (mut end, mut max_align, mut bit_offsets) = (0, 1, Vec::new());
        for member in &record.members {
            let (size, align) = self.member_size_and_align(member);
            let bits = match member {
                Member::Field { declaration, .. } => declaration.bits,
                _ => None,
            };
            let free: usize = if record.is_union { 0 } else { end };
            // A bit-field follows at once, unless it would straddle two units of its type.
            let start = match bits {
                Some(bits) if free % (8 * size) + bits <= 8 * size => free,
                _ => free.next_multiple_of(8 * align),
            };
            bit_offsets.push(start);
            end = end.max(start + bits.unwrap_or(8 * size));
            max_align = max_align.max(align);
        }
        Layout { size: end.div_ceil(8).next_multiple_of(max_align), align: max_align, bit_offsets }
    }

    fn member_size_and_align(&self, member: &Member) -> (usize, usize) {
        match member {
            Member::Field { declaration, .. } => {
                (self.field_size(declaration), self.size_and_align(self.shape(&declaration.ty)).1)
            }
            Member::Nested { record, .. } => self.size_and_align(Shape::Record { name: "", record }),
            Member::Calls(table) => (self.table(table).calls.iter())
                .map(|call| self.layout(&call.arguments()))
                .fold((0, 1), |(size, align), layout| (size.max(layout.size), align.max(layout.align))),
        }
    }
}
