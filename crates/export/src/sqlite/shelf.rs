//! Keeps finished tables out of SQLite's sight.
//!
//! To add a table, SQLite reads its whole list of them, so a thousand processes with twenty tables
//! each would take minutes. A table's entry in that list is an ordinary row. It is taken out once the
//! table is full, and put back at the end. The pages stay where they are, since nothing is ever freed
//! or vacuumed.

use rusqlite::types::Value;
use rusqlite::{Connection, Result, params_from_iter};

/// Rows of `sqlite_schema`, each table before its indexes.
#[derive(Default)]
pub struct Shelf(Vec<[Value; 5]>);

impl Shelf {
    /// Hides the tables whose names end in `suffix`.
    pub fn put_away(&mut self, db: &Connection, suffix: &str) -> Result<()> {
        const THOSE: &str = "FROM sqlite_schema WHERE substr(tbl_name, -length(?1)) = ?1";
        let mut select = db.prepare(&format!("SELECT * {THOSE} ORDER BY rowid"))?;
        let whole =
            |row: &rusqlite::Row| Ok([row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?]);
        for row in select.query_map([suffix], whole)? {
            self.0.push(row?);
        }
        db.execute_batch("PRAGMA writable_schema = ON")?;
        db.execute(&format!("DELETE {THOSE}"), [suffix])?;
        db.execute_batch("PRAGMA writable_schema = RESET")
    }

    /// The connection does not see them again; the next one does.
    pub fn put_back(self, db: &Connection) -> Result<()> {
        db.execute_batch("PRAGMA writable_schema = ON")?;
        let mut insert = db.prepare("INSERT INTO sqlite_schema VALUES (?, ?, ?, ?, ?)")?;
        self.0.into_iter().try_for_each(|row| insert.execute(params_from_iter(row)).map(drop))
    }
}
