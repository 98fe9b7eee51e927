//! A table of values with units, which the terminal prints and the page sorts.

use std::fmt;

use serde::Serialize;

use crate::units;

const WIDEST_TEXT: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Text,
    Count,
    Time,
    Bytes,
    Rate,
    Share,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Cell {
    Empty,
    Whole(u64),
    Fraction(f64),
    Text(String),
}

impl From<u64> for Cell {
    fn from(number: u64) -> Self {
        Self::Whole(number)
    }
}

impl From<Option<u64>> for Cell {
    fn from(number: Option<u64>) -> Self {
        number.map_or(Self::Empty, Self::Whole)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Cell {
    fn show(&self, unit: Unit) -> String {
        match (self, unit) {
            (Self::Empty, _) => "-".into(),
            (Self::Text(text), _) => units::shortened(&units::printable(text), WIDEST_TEXT),
            (&Self::Fraction(share), _) => units::percent(share),
            (&Self::Whole(ns), Unit::Time) => units::time(ns),
            (&Self::Whole(bytes), Unit::Bytes) => units::bytes(bytes),
            (&Self::Whole(bytes), Unit::Rate) => units::bytes(bytes) + "/s",
            (&Self::Whole(count), _) => units::count(count),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Column {
    label: &'static str,
    unit: Unit,
}

#[derive(Clone, Debug, Serialize)]
pub struct Table {
    title: String,
    note: &'static str,
    columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(title: &str, columns: &[(&'static str, Unit)], rows: impl Iterator<Item = Vec<Cell>>) -> Self {
        let columns = columns.iter().map(|&(label, unit)| Column { label, unit }).collect();
        Self { title: title.to_owned(), note: "", columns, rows: rows.collect() }
    }

    pub fn note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }

    pub fn first(mut self, most: usize) -> Self {
        if self.rows.len() > most {
            let [most, all] = [most, self.rows.len()].map(|rows| units::count(rows as u64));
            self.title += &format!(" (the first {most} of {all})");
        }
        self.rows.truncate(most);
        self
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<Vec<String>> =
            vec![self.columns.iter().map(|column| column.label.into()).collect()];
        for row in &self.rows {
            lines.push(row.iter().zip(&self.columns).map(|(cell, column)| cell.show(column.unit)).collect());
        }
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        writeln!(out, "{}", self.title)?;
        for line in &lines {
            let cells = line.iter().zip(&self.columns).zip(&widths).map(|((text, column), &width)| {
                if column.unit == Unit::Text {
                    format!("  {text:<width$}")
                } else {
                    format!("  {text:>width$}")
                }
            });
            writeln!(out, "{}", cells.collect::<String>().trim_end())?;
        }
        if self.note.is_empty() { Ok(()) } else { writeln!(out, "  {}", self.note) }
    }
}
