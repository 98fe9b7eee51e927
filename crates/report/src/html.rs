//! The report as one page that needs nothing else.

use std::io::{self, Write};

use serde_json::{Value, json};
use wavetap_trace::{Capture, Error};

use crate::analysis::Analysis;
use crate::timeline::Timeline;
use crate::{Progress, Report, tables, text};

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = concat!(
    include_str!("page/format.js"),
    include_str!("page/lanes.js"),
    include_str!("page/painter.js"),
    include_str!("page/timeline.js"),
    include_str!("page/tables.js"),
    include_str!("page/main.js"),
);
const MOST_ROWS: usize = 1000;

/// A report with its timeline.
#[derive(Debug)]
pub struct Page {
    pub report: Report,
    data: Value,
}

impl Page {
    /// The timeline keeps `most_events` events, and merges brief ones if there are more.
    pub fn new(capture: &Capture, most_events: usize, progress: Progress<'_>) -> Result<Self, Error> {
        let mut analysis = Analysis::with_timeline(Timeline::new(most_events));
        let report = analysis.read(capture, progress)?;
        let findings = report.findings.iter().map(|it| {
            json!({ "title": it.title, "cost": it.cost(), "text": it.text, "fix": it.fix, "example": it.example })
        });
        let tables = tables::of(&report).into_iter().map(|table| table.first(MOST_ROWS));
        let mut data = json!({
            "subject": report.subject(),
            "figures": report.figures(),
            "warnings": report.warnings,
            "findings": findings.collect::<Vec<_>>(),
            "no_findings": text::NO_FINDINGS,
            "tables": tables.collect::<Vec<_>>(),
        });
        data["timeline"] = analysis.timeline.map(|it| it.pack(&analysis.names, &report)).unwrap_or_default();
        Ok(Self { report, data })
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        // Without a `<`, no name can end the element that holds the data.
        let data = self.data.to_string().replace('<', "\\u003c");
        // The data goes in last, so that nothing in it is taken for a placeholder.
        let page = PAGE.replace("{{style}}", STYLE).replace("{{script}}", SCRIPT).replace("{{data}}", &data);
        out.write_all(page.as_bytes())
    }
}
