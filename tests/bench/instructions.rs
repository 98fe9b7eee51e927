//! How many instructions tracing adds to each hot path, counted by callgrind. A count does not depend on
//! the machine's load, so unlike a time it can be held to a limit in CI.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::process::Stdio;

use tempfile::TempDir;
use wavetap_tests::{Device, build_tool};

use crate::catalogue::*;
use crate::report::{aligned, verdict};
use crate::worker;

pub const NAME: &str = "instructions";
pub const TITLE: &str = "instructions that tracing adds to one call, on the calling thread";

/// The most that each variant may add.
type Limits = &'static [(Variant, u64)];

/// A title, a work, the worker's function that does it, and its limits. A limit is about
/// a tenth above the count. Under valgrind every reading of the clock goes to the kernel, at some 75 more.
/// A kernel whose address collides with another in our table takes some 40 more.
const PATHS: [(&str, Work, &str, Limits); 3] = [
    (
        "HIP launch",
        HIP_LAUNCH,
        "launch(int)",
        &[(CODE_OBJECTS, 190), (STANDBY, 380), (TRACED, 820), (CAPTURE, 2420)],
    ),
    ("HSA call", HSA_CALL, "call", &[(HSA_TRACED, 740)]),
    ("roctx range", RANGE, "range", &[(RANGE_TRACED, 1320)]),
];

const BURSTS: u64 = 40;
const CALLS: u64 = 250;

/// A count above its limit is an error.
pub fn table() -> Result<String, String> {
    if Device::current() != Device::Virtual {
        return Ok("  Not run: it needs the virtual GPU.".to_owned());
    }
    let (mut rows, mut all_met) = (vec![["", "untraced", "added", "limit", ""].map(String::from)], true);
    for (title, work, function, variants) in PATHS {
        let untraced = count(work, function, UNTRACED)?;
        for &(variant, limit) in variants {
            let added = count(work, function, variant)?.saturating_sub(untraced);
            if added == 0 {
                return Err(format!("{title}, {}: nothing was added, so nothing was traced", variant.label));
            }
            all_met &= added <= limit;
            let [untraced, added_text, limit_text] =
                [untraced, added, limit].map(|number| number.to_string());
            let (label, verdict) =
                (format!("{title}, {}", variant.label), verdict(added <= limit).to_owned());
            rows.push([label, untraced, added_text, limit_text, verdict]);
        }
    }
    let table = aligned(&rows).join("\n");
    if all_met { Ok(table) } else { Err(format!("a hot path has grown\n{table}")) }
}

fn count(work: Work, function: &str, variant: Variant) -> Result<u64, String> {
    let run = || -> std::io::Result<_> {
        let (folder, capture) = (TempDir::new()?, TempDir::new()?);
        let counts = folder.path().join("counts");
        let mut launcher: Vec<OsString> = vec![build_tool("valgrind").into()];
        let (collect, file) =
            (format!("--toggle-collect={function}"), format!("--callgrind-out-file={}", counts.display()));
        launcher.extend(["--quiet", "--tool=callgrind", "--fair-sched=yes", &collect, &file].map(Into::into));
        let capture = Some(&capture).filter(|_| variant.tracer == Tracer::Capture);
        let mut command = worker::command(work, variant.tracer, capture, &launcher);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        // A round has one burst more than it is asked for.
        writeln!(child.stdin.take().expect("a pipe was asked for"), "{} {} {CALLS}", work.name, BURSTS - 1)?;
        let output = child.wait_with_output()?;
        Ok((fs::read(counts).unwrap_or_default(), output))
    };
    let (counts, output) = run().map_err(|cause| cause.to_string())?;
    let counts = String::from_utf8_lossy(&counts);
    let total = counts.lines().find_map(|line| line.strip_prefix("totals: ")?.parse::<u64>().ok());
    // The worker answers once its round is over.
    let total = total.filter(|&total| total != 0 && !output.stdout.is_empty());
    let said = || {
        format!("{}: callgrind counted nothing\n{}", variant.label, String::from_utf8_lossy(&output.stderr))
    };
    total.map(|total| total / (BURSTS * CALLS)).ok_or_else(said)
}
