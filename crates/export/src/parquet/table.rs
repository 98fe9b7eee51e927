//! One Parquet file of nullable integers and text, written a row group at a time.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::error::{Result, Writing};
use crate::files::Files;

const GROUP_ROWS: usize = 100_000;
/// Long names end a group early, so that memory stays bounded.
const GROUP_TEXT_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Number(u64),
    Text(&'a str),
    Null,
}

impl From<u64> for Cell<'_> {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Cell<'_> {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

#[derive(Default)]
struct Column {
    is_text: bool,
    /// 1 for each row that has a value, else 0.
    present: Vec<i16>,
    numbers: Vec<i64>,
    text: Vec<u8>,
    text_lengths: Vec<usize>,
}

pub struct Table {
    writer: SerializedFileWriter<File>,
    columns: Vec<Column>,
    rows: usize,
    text_bytes: usize,
    path: PathBuf,
}

impl Table {
    /// `columns` are names between spaces. One that ends in `$` holds text.
    pub fn create(files: &mut Files, path: PathBuf, columns: &str) -> Result<Self> {
        let declare = |name: &str| match name.strip_suffix('$') {
            Some(name) => format!("optional binary {name} (STRING);"),
            None => format!("optional int64 {name};"),
        };
        let fields: String = columns.split(' ').map(declare).collect();
        let schema = parse_message_type(&format!("message row {{ {fields} }}")).writing(&path)?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .build();
        let file = files.draft(&path)?;
        let writer =
            SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties)).writing(&path)?;
        let column = |name: &str| Column { is_text: name.ends_with('$'), ..Column::default() };
        Ok(Self { writer, columns: columns.split(' ').map(column).collect(), rows: 0, text_bytes: 0, path })
    }

    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = &'a Cell<'a>>) -> Result {
        for (column, cell) in self.columns.iter_mut().zip(cells) {
            column.present.push((!matches!(cell, Cell::Null)).into());
            match *cell {
                Cell::Number(number) => column.numbers.push(number.cast_signed()),
                Cell::Text(text) => {
                    column.text.extend_from_slice(text.as_bytes());
                    column.text_lengths.push(text.len());
                    self.text_bytes += text.len();
                }
                Cell::Null => {}
            }
        }
        self.rows += 1;
        if self.rows == GROUP_ROWS || self.text_bytes >= GROUP_TEXT_BYTES {
            self.write_group().map_err(cause).writing(&self.path)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result {
        if self.rows > 0 {
            self.write_group().map_err(cause).writing(&self.path)?;
        }
        self.writer.close().map(drop).map_err(cause).writing(&self.path)
    }

    fn write_group(&mut self) -> parquet::errors::Result<()> {
        let mut group = self.writer.next_row_group()?;
        for column in &mut self.columns {
            let Some(mut writer) = group.next_column()? else { break };
            let present = Some(&column.present[..]);
            if column.is_text {
                let (all, mut at) = (ByteArray::from(std::mem::take(&mut column.text)), 0);
                let cut = |length| {
                    at += length;
                    all.slice(at - length, length)
                };
                let values: Vec<_> = column.text_lengths.drain(..).map(cut).collect();
                writer.typed::<ByteArrayType>().write_batch(&values, present, None)?;
            } else {
                writer.typed::<Int64Type>().write_batch(&column.numbers, present, None)?;
            }
            writer.close()?;
            column.present.clear();
            column.numbers.clear();
        }
        (self.rows, self.text_bytes) = (0, 0);
        group.close().map(drop)
    }
}

/// The system's own error, such as a full disk, where there is one.
fn cause(error: ParquetError) -> std::io::Error {
    match error {
        ParquetError::External(inner) => std::io::Error::other(inner),
        other => std::io::Error::other(other),
    }
}
