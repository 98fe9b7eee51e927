//! The rows of a CSV file: text is always quoted, and numbers are bare.

use std::io::Write;

use crate::error::Result;
use crate::files::Buffered;

/// Appends a row of fields.
macro_rules! row {
    ($sheet:expr; $($field:expr),+ $(,)?) => {{
        let sheet: &mut $crate::csv::sheet::Sheet = $sheet;
        $(sheet.field($field);)+
        sheet.end_row()
    }};
}
pub(super) use row;

pub struct Sheet(Buffered);

impl Sheet {
    pub fn new(file: Buffered, header: &str) -> Result<Self> {
        let mut sheet = Self(file);
        header.split(',').for_each(|name| sheet.field(name));
        sheet.end_row().map(|()| sheet)
    }

    #[inline]
    pub fn field(&mut self, field: impl Field) {
        field.put(&mut self.0.bytes);
        self.0.bytes.push(b',');
    }

    pub fn end_row(&mut self) -> Result {
        self.0.bytes.pop();
        self.0.bytes.push(b'\n');
        self.0.drain_if_full()
    }

    pub fn finish(mut self) -> Result {
        self.0.drain()
    }
}

pub trait Field {
    fn put(self, out: &mut Vec<u8>);
}

impl Field for &str {
    fn put(self, out: &mut Vec<u8>) {
        out.push(b'"');
        // A spreadsheet would run it as a formula, quoted or not.
        if self.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            out.push(b'\'');
        }
        for part in self.split_inclusive('"') {
            out.extend_from_slice(part.as_bytes());
            if part.ends_with('"') {
                out.push(b'"');
            }
        }
        out.push(b'"');
    }
}

impl Field for u64 {
    fn put(self, out: &mut Vec<u8>) {
        out.extend_from_slice(itoa::Buffer::new().format(self).as_bytes());
    }
}

impl Field for u32 {
    fn put(self, out: &mut Vec<u8>) {
        u64::from(self).put(out);
    }
}

impl Field for f64 {
    fn put(self, out: &mut Vec<u8>) {
        let _ = write!(out, "{self:.6}");
    }
}

impl<T: Field> Field for Option<T> {
    fn put(self, out: &mut Vec<u8>) {
        if let Some(value) = self {
            value.put(out);
        }
    }
}
