//! Any bytes as an input file.

use wavetap_fuzz::{Shape, fuzz};

use crate::{Job, Keys, expand, input};

fn jobs(path: &str, bytes: &[u8]) -> Result<Vec<Job>, String> {
    let values = input::jobs(path, bytes, &mut Vec::new());
    let values = values.inspect_err(|fault| assert!(fault.starts_with(&format!("{path}:")), "{fault}"))?;
    values.into_iter().map(|values| Job::new(values, &mut Vec::new())).collect()
}

fn any_file_gives_jobs_or_its_line(path: &str, samples: &[&[u8]]) {
    let keys = Keys { command: vec!["./app".into(), "a".into()], ..Keys::default() };
    fuzz(Shape::Text, 2000, samples, |bytes| {
        let Ok(jobs) = jobs(path, bytes) else { return false };
        for job in jobs {
            expand(job.word("output-file").unwrap_or_default(), &keys);
            assert!(!job.formats().is_empty() && job.to_json().starts_with('{'));
        }
        true
    });
}

#[test]
fn any_yaml_gives_jobs_or_the_line_of_its_fault() {
    let aliases =
        b"_all: &a {sys_trace: yes, summary_groups: ['HIP.*|HSA_\\w+']}\njobs:\n- *a\n- <<: [*a]\n  \
                    output_file: |\n    %q{USER}_{arg1}\n";
    let (plain, tabs) =
        (include_bytes!("../tests/inputs/jobs.yaml"), include_bytes!("../tests/inputs/tab-indent.yaml"));
    any_file_gives_jobs_or_its_line("a.yaml", &[plain, tabs, aliases]);
}

#[test]
fn any_json_gives_jobs_or_the_line_of_its_fault() {
    let plain = include_bytes!("../tests/inputs/jobs.json");
    let (remarks, wide) = (
        include_bytes!("../tests/inputs/comment-line.json"),
        include_bytes!("../tests/inputs/utf-16-le.json"),
    );
    any_file_gives_jobs_or_its_line(
        "a.txt",
        &[plain, remarks, wide, br#"{"jobs": {"output_file": "\ud83d\ude00\n"}}"#],
    );
}
