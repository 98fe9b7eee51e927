//! The text summaries of one process, in rocprofv3's columns.

use std::cmp::Reverse;

use wavetap_export::DomainStatistics;
use wavetap_rocprofv3::Job;

pub fn text(job: &Job, domains: &[DomainStatistics]) -> String {
    let mut text = String::new();
    if job.is_on("summary-per-domain") {
        text.extend(domains.iter().map(|it| table(job, &format!("{} SUMMARY", it.domain), &[it])));
    }
    for regex in &job.summary_groups {
        let group: Vec<_> = domains.iter().filter(|it| regex.is_match(it.domain.as_bytes())).collect();
        let names: Vec<_> = group.iter().map(|it| it.domain).collect();
        if group.is_empty() {
            let all: Vec<_> = domains.iter().map(|it| it.domain).collect();
            super::say(&format!("--summary-groups {regex} matches none of: {}", all.join(", ")));
        } else {
            text += &table(job, &format!("{} SUMMARY", names.join(" + ")), &group);
        }
    }
    if job.is_on("summary") {
        text += &table(job, "SUMMARY", &domains.iter().collect::<Vec<_>>());
    }
    text
}

fn table(job: &Job, title: &str, domains: &[&DomainStatistics]) -> String {
    let (unit, unit_ns) =
        (job.word("summary-units").unwrap_or("nsec"), job.unit_ns("summary-units").unwrap_or(1.0));
    let mut statistics: Vec<_> =
        domains.iter().flat_map(|it| it.rows.iter().map(|row| (it.domain, row))).collect();
    statistics.sort_by_key(|(_, row)| Reverse(row.total_ns));
    let all_ns: f64 = statistics.iter().map(|(_, row)| row.total_ns as f64).sum();

    let header = [
        "NAME",
        "DOMAIN",
        "CALLS",
        "DURATION (*)",
        "AVERAGE (*)",
        "PERCENT (INC)",
        "MIN (*)",
        "MAX (*)",
        "STDDEV",
    ];
    let mut rows = vec![header.map(|name| name.replace('*', unit))];
    // Every unit shows whole nanoseconds.
    let time = |ns: f64| format!("{:.*}", unit_ns.log10().round() as usize, ns / unit_ns);
    rows.extend(statistics.into_iter().map(|(domain, row)| {
        [
            // A name is the traced program's to choose, and must not steer the terminal.
            row.name.replace(char::is_control, " "),
            domain.into(),
            row.calls.to_string(),
            time(row.total_ns as f64),
            time(row.mean_ns()),
            format!("{:.6}", 100.0 * row.total_ns as f64 / all_ns.max(1.0)),
            time(row.min_ns as f64),
            time(row.max_ns as f64),
            time(row.deviation_ns()),
        ]
    }));

    // One template's name, which can fill pages, does not widen the other rows.
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count().min(100)).max().unwrap_or(0);
    let widths: [usize; 9] = std::array::from_fn(width);
    let line = |row: &[String; 9]| {
        let cell = |(column, (text, width)): (usize, (&String, usize))| match column {
            0 | 1 => format!(" {text:<width$} |"),
            _ => format!(" {text:>width$} |"),
        };
        format!("    |{}\n", row.iter().zip(widths).enumerate().map(cell).collect::<String>())
    };
    let rule: String = widths.iter().map(|width| "-".repeat(width + 2) + "|").collect();
    let body: String = rows[1..].iter().map(line).collect();
    format!("\nROCPROFV3 {title}:\n\n{}    |{rule}\n{body}\n", line(&rows[0]))
}
