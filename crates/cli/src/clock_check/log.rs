//! Reads a log of kernels: CSV with four named columns of nanoseconds, in any order and among any others.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};
use wavetap_clock::Span;

const COLUMNS: [&str; 4] = ["host_enqueue_ns", "gpu_start_ns", "gpu_end_ns", "host_observed_ns"];
/// Eighteen years.
const LONGEST_NS: u64 = 1 << 59;
/// Placing a row takes some 300 bytes, however short its line.
const MOST_ROWS: usize = 4_000_000;

/// Never empty.
#[derive(Debug)]
pub struct Log {
    /// Their ticks are the GPU's nanoseconds, from an origin that makes none of them 0.
    pub spans: Vec<Span>,
    /// The line of each.
    pub lines: Vec<u64>,
}

impl Log {
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = wavetap_limits::CLOCK_LOG.read(path).map_err(|cause| cause.to_string())?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        // Only the header tells the delimiter, and a title may come before it.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_header =
            |line: &str| COLUMNS.iter().filter(|&name| line.to_ascii_lowercase().contains(name)).count() > 1;
        let Some((above, header)) = text.split('\n').enumerate().find(|(_, line)| is_header(line)) else {
            let what = if text.trim().is_empty() { "it is empty" } else { "it has no header" };
            return Err(format!("{what}; expected a line with the columns {}", COLUMNS.join(",")));
        };
        let delimiter = b"|\t;,".iter().max_by_key(|&&byte| header.matches(char::from(byte)).count());
        let table = text.splitn(above + 1, '\n').last().unwrap_or_default();
        let mut builder = ReaderBuilder::new();
        builder.delimiter(*delimiter.unwrap_or(&b',')).flexible(true).trim(Trim::All);
        let mut reader = builder.from_reader(table.as_bytes());
        let header = reader.headers().map_err(|cause| cause.to_string())?.clone();
        let places = places(&header).map_err(|what| format!("line {}: {what}", above + 1))?;

        let (mut rows, mut lines, mut record) = (Vec::new(), Vec::new(), StringRecord::new());
        while reader.read_record(&mut record).map_err(|cause| cause.to_string())? {
            if record.iter().all(str::is_empty) || is_comment(&record) || record == header {
                continue;
            }
            // The reader's position is before any empty lines that it skipped.
            let (at, line) = record.position().map_or((0, 0), |at| (at.byte() as usize, at.line()));
            let line = line + (above + table[at..].bytes().take_while(|&byte| byte == b'\n').count()) as u64;
            if rows.len() == MOST_ROWS {
                return Err(format!("line {line}: it is past the limit of {MOST_ROWS} rows; split the log"));
            }
            rows.push(row(&record, header.len(), places).map_err(|what| format!("line {line}: {what}"))?);
            lines.push(line);
        }
        let origin =
            rows.iter().map(|row| row[1].min(row[2])).min().ok_or("it has a header, but no rows")? - 1;
        let span = |(&[enqueue, start, end, seen], line): (&[i128; 4], &u64)| {
            if start.max(end) - origin >= LONGEST_NS.into() {
                return Err(format!(
                    "line {line}: its GPU times are more than 18 years after those of another line"
                ));
            }
            let [enqueue_ns, start_tick, end_tick, seen_ns] =
                [enqueue, start - origin, end - origin, seen].map(|it| it as u64);
            Ok(Span { enqueue_ns, start_tick, end_tick, seen_ns })
        };
        Ok(Self { spans: rows.iter().zip(&lines).map(span).collect::<Result<_, _>>()?, lines })
    }
}

/// A spreadsheet's `#N/A` is none.
fn is_comment(record: &StringRecord) -> bool {
    let mut cells = record.iter();
    let rest = cells.next().and_then(|first| first.strip_prefix('#'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' ') || cells.all(str::is_empty))
}

fn places(header: &StringRecord) -> Result<[usize; 4], String> {
    let mut places = [0; 4];
    for (place, name) in places.iter_mut().zip(COLUMNS) {
        let is_it = |title: &str| title.trim_matches(['#', ' ', '"']).eq_ignore_ascii_case(name);
        *place = match (0..header.len()).filter(|&at| is_it(&header[at])).collect::<Vec<_>>()[..] {
            [at] => at,
            [] => return Err(format!("the column {name} is missing; expected {}", COLUMNS.join(","))),
            _ => return Err(format!("there is more than one column {name}")),
        };
    }
    Ok(places)
}

fn row(record: &StringRecord, columns: usize, places: [usize; 4]) -> Result<[i128; 4], String> {
    if record.iter().skip(columns).any(|cell| !cell.is_empty()) {
        return Err(format!("it has {} values, but the header has {columns} columns", record.len()));
    }
    let mut row = [0; 4];
    for (at, name) in COLUMNS.into_iter().enumerate() {
        let cell = record
            .get(places[at])
            .filter(|cell| !cell.is_empty())
            .ok_or_else(|| format!("{name} is missing"))?;
        let shown: String = cell.chars().take(40).collect();
        row[at] = nanoseconds(cell).ok_or_else(|| {
            format!("{name} is {shown:?}; expected whole nanoseconds in plain digits, such as 7000025312")
        })?;
        // Only the GPU's origin is arbitrary.
        let least = if name.starts_with("gpu") { i64::MIN } else { 0 };
        if !(i128::from(least)..=i128::from(u64::MAX)).contains(&row[at]) {
            return Err(format!("{name} is {shown}; expected {least} to {}", u64::MAX));
        }
    }
    match row {
        [enqueue, .., seen] if seen < enqueue => Err(format!(
            "host_observed_ns ({seen}) is before host_enqueue_ns ({enqueue}); both must be of one clock"
        )),
        [enqueue, .., seen] if seen - enqueue >= LONGEST_NS.into() => Err(format!(
            "host_observed_ns ({seen}) is years after host_enqueue_ns ({enqueue}); both must be of one clock"
        )),
        row => Ok(row),
    }
}

/// A spreadsheet may add `.0` or `.00`. Three digits after a point could be thousands.
fn nanoseconds(cell: &str) -> Option<i128> {
    [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "host_enqueue_ns,gpu_start_ns,gpu_end_ns,host_observed_ns\n";

    #[test]
    fn a_log_reads_the_same_however_it_was_saved() {
        let spans = [Span { enqueue_ns: 10, start_tick: 1, end_tick: 33, seen_ns: 90 }];
        for (text, line) in [
            (format!("{HEADER}10,500,532,90"), 2),
            (format!("{HEADER}10,0,32,90\n").replace('\n', "\r"), 2),
            (
                format!("a title, here\n\n{HEADER}\n,,,\n# a note\n\n 10 ,\"-32\",0,90.0,\n{HEADER}")
                    .replace('\n', "\r\n"),
                8,
            ),
            (
                "name;Host_Observed_ns;gpu_end_ns;gpu_start_ns;host_enqueue_ns\n\"a;b\";90;532,00;500;10\n"
                    .into(),
                2,
            ),
            (format!("# {HEADER}10,500,532,90\n").replace(',', "\t"), 2),
        ] {
            let log = Log::parse(&text).unwrap();
            assert_eq!((&log.spans[..], &log.lines[..]), (&spans[..], &[line][..]), "{text}");
        }
    }

    #[test]
    fn a_bad_log_is_refused_with_its_line_and_its_cause() {
        for (text, complaint) in [
            (" \n".to_owned(), "it is empty"),
            ("1,2,3,4\n".into(), "it has no header"),
            (HEADER.into(), "no rows"),
            (HEADER.replace("gpu_end", "end"), "line 1: the column gpu_end_ns is missing"),
            (format!("gpu_end_ns,{HEADER}"), "line 1: there is more than one column gpu_end_ns"),
            (format!("{HEADER}1,2,3,4\n\n5,6"), "line 4: gpu_end_ns is missing"),
            (format!("{HEADER}1,2,000,3,4"), "line 2: it has 5 values"),
            (format!("{HEADER}1,7.00003E+09,3,4"), "line 2: gpu_start_ns is \"7.00003E+09\""),
            (format!("{HEADER}1,2.000,3,4"), "line 2: gpu_start_ns is \"2.000\""),
            (format!("{HEADER}#N/A,2,3,4"), "line 2: host_enqueue_ns is \"#N/A\""),
            (format!("{HEADER}-1,2,3,4"), "line 2: host_enqueue_ns is -1"),
            (format!("{HEADER}9,2,3,4"), "line 2: host_observed_ns (4) is before"),
            (format!("{HEADER}1,2,3,1700000000000000000"), "is years after"),
            (format!("{HEADER}1,2,3,4\n5,{0},{0},6", u64::MAX), "line 3: its GPU times"),
        ] {
            let error = Log::parse(&text).unwrap_err();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
