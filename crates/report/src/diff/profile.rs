//! The part of a report that is compared, from a capture or from a report that was saved as JSON.

use serde::Deserialize;

use super::Section;
use crate::{FORMAT, Report, Times, VERSION};

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Row {
    pub name: String,
    pub time: Times,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Profile {
    pub(super) warnings: Vec<String>,
    pub(super) incomplete: bool,
    kernels: Vec<Row>,
    copies: Vec<Row>,
    ranges: Vec<Row>,
    calls: Vec<Row>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    format: String,
    version: u32,
}

impl From<Report> for Profile {
    fn from(report: Report) -> Self {
        macro_rules! rows {
            ($table:ident) => {
                report.$table.into_iter().map(|row| Row { name: row.name, time: row.time }).collect()
            };
        }
        let (kernels, copies, ranges, calls) = (rows!(kernels), rows!(copies), rows!(ranges), rows!(calls));
        Self { warnings: report.warnings, incomplete: report.incomplete, kernels, copies, ranges, calls }
    }
}

impl Profile {
    pub fn from_json(json: &[u8]) -> Result<Self, String> {
        const OTHER: &str = "neither a capture's folder nor the output of `wavetap report --json`";
        // Twice over the bytes, because a tree of all that they hold could take thirty times their size.
        let Heading { format, version } =
            serde_json::from_slice(json).map_err(|cause| format!("{OTHER}: {cause}"))?;
        if format != FORMAT {
            return Err(OTHER.into());
        }
        if version != VERSION {
            return Err(format!("a report of version {version}, and this wavetap reads version {VERSION}"));
        }
        serde_json::from_slice(json).map_err(|cause| format!("a damaged report: {cause}"))
    }

    pub(super) fn section(&self, section: Section) -> &[Row] {
        match section {
            Section::Kernels => &self.kernels,
            Section::Copies => &self.copies,
            Section::Ranges => &self.ranges,
            Section::Calls => &self.calls,
        }
    }
}
