//! A rocpd database.

mod rows;
mod schema;
mod shelf;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use rusqlite::{Connection, params};

use self::rows::Rows;
use self::shelf::Shelf;
use crate::error::{Result, Writing};
use crate::files::Files;
use crate::source::{Job, Source};
use crate::{Note, Output};

/// A draft needs no journal, because it is thrown away if anything fails.
const BEGIN: &str = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF;
                     PRAGMA cache_size = -32768; BEGIN;";

pub fn write(job: &Job, output: &Output, files: &mut Files) -> Result {
    let path = &output.path("results.db");
    let mut draft = files.draft(path)?;
    let scratch = Files::named_scratch(path)?;
    let db = Connection::open(scratch.path()).writing(path)?;
    // Large pages are faster to fill, but each process has some twenty tables of a page or more.
    let page_size = if output.processes.len() > 16 { 4096 } else { 16384 };
    db.execute_batch(&format!("PRAGMA page_size = {page_size}; {BEGIN} {}", schema::OWN_TABLES))
        .writing(path)?;
    // SQLite has it open now. Without a name, it doesn't outlast a kill.
    let mut scratch = scratch.into_file();
    fill(&db, job, output, path)?;
    db.close().map_err(|(_, cause)| cause).writing(path)?;
    io::copy(&mut scratch, &mut draft).map(drop).writing(path)
}

fn fill(db: &Connection, job: &Job, output: &Output, path: &Path) -> Result {
    let mut shelf = Shelf::default();
    let mut guids = Vec::new();
    for &index in &output.processes {
        let source = job.source(index)?;
        let guid = guid(&source, index);
        db.execute_batch(&schema::tables(&guid)).writing(path)?;
        let node = hash(&source.process.identity.host) as u32;
        let mut rows = Rows::new(db, &source, &guid, node.into()).writing(path)?;
        source.each(|event, kind| rows.add(event, kind).writing(path))?;
        add_notes(db, Some((&guid, source.pid)), &source.notes()).writing(path)?;
        drop(rows);
        shelf.put_away(db, &schema::suffix(&guid)).writing(path)?;
        guids.push(guid);
    }
    if guids.is_empty() {
        guids.push("00000000-0000-0000-0000-000000000000".to_owned());
        db.execute_batch(&schema::tables(&guids[0])).writing(path)?;
    }
    add_notes(db, None, &job.notes).writing(path)?;
    db.execute_batch(&schema::views(&guids)).writing(path)?;
    shelf.put_back(db).writing(path)?;
    db.execute_batch("COMMIT").writing(path)
}

fn add_notes(db: &Connection, process: Option<(&str, u32)>, notes: &[Note]) -> rusqlite::Result<()> {
    let (guid, pid) = process.unzip();
    notes.iter().try_for_each(|note| {
        let values = params![guid, pid, note.kind, note.count.cast_signed(), note.description];
        db.execute("INSERT INTO wavetap_notes VALUES (?, ?, ?, ?, ?)", values).map(drop)
    })
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A UUID of version 8, which is the same each time that a process is exported.
fn guid(source: &Source, index: usize) -> String {
    let identity = &source.process.identity;
    let who = (&identity.host, identity.pid, identity.start_ns, index);
    let digits = format!("{:016x}{:016x}", hash((who, 0)), hash((who, 1)));
    format!("{}-{}-8{}-8{}-{}", &digits[..8], &digits[8..12], &digits[12..15], &digits[15..18], &digits[20..])
}
