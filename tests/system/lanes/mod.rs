//! `wavetap lanes`, `wavetap waves` and `wavetap run --on-fault`.

/// Makes a test of each named function. They need a driver with the debug interface, and gfx90a's code.
macro_rules! debugged {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            mod vgpu_only {
                #[test]
                fn rocm_7() {
                    super::super::$test();
                }
            }
        }
    )+};
}

mod command;
mod faults;
mod trace;
mod waves;

use std::fs;
use std::path::PathBuf;

use wavetap_tests::{Outcome, Program, Run, Runtime, repo, stage};

const SOURCE: &str = "lanes/work.hip";
const FILE: &str = "trace";

fn work(runtime: Runtime) -> PathBuf {
    Program::new(SOURCE).flag("-g").build(runtime)
}

/// How the place of the program's line that ends in `// words` ends.
fn source_line(words: &str) -> String {
    let text = fs::read_to_string(repo().join("tests/programs").join(SOURCE)).unwrap();
    let index = text.lines().position(|line| line.ends_with(&format!("// {words}"))).expect(words);
    format!("work.hip:{}", index + 1)
}

/// `wavetap lanes` with these words, up to and with its `--`.
fn lanes(words: &str) -> Run {
    Run::new(stage().wavetap()).arg("lanes").args(words.split(' ')).arg("--")
}

/// Traces the program, with `words` after the lane.
fn tracing(symbol: &str, lane: u32, words: &str, steps: &str) -> Run {
    lanes(format!("{symbol} {lane} {FILE} {words}").trim_end())
        .arg(work(Runtime::Rocm7))
        .args(steps.split(' '))
}

/// An instruction's line, with the comments that hold for it.
#[derive(Clone, Debug, PartialEq)]
struct Line {
    wave: String,
    source: String,
    function: String,
    offset: u64,
    instruction: String,
    values: Vec<(String, u64)>,
}

impl Line {
    fn numbers(&self) -> Vec<u64> {
        self.values.iter().map(|(_, value)| *value).collect()
    }
}

/// The run's trace. It must be in the documented form to the letter.
fn lines(outcome: &Outcome) -> Vec<Line> {
    let text = outcome.file(FILE);
    assert!(text.is_empty() || text.ends_with('\n'), "the last line is cut off");
    let (mut wave, mut source, mut lines) = ("", "", Vec::new());
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("# wave ") {
            assert_ne!(std::mem::replace(&mut wave, name), name, "the wave is named twice");
            source = "";
        } else if let Some(place) = line.strip_prefix("# source ") {
            assert_ne!(std::mem::replace(&mut source, place), place, "the source line is named twice");
        } else if !line.starts_with("# fault ") {
            assert!(!wave.is_empty(), "no wave is named before {line}");
            let mut parts = line.split(": ");
            let (function, offset) = parts.next().unwrap().rsplit_once('+').expect(line);
            let instruction = parts.next().expect(line).into();
            let value = |field: &str| {
                let (name, digits) = field.split_once("=0x").expect(line);
                let value = u64::from_str_radix(digits, 16).expect(line);
                assert_eq!(format!("{value:x}"), digits, "{line}");
                (name.to_owned(), value)
            };
            let values = parts.flat_map(|list| list.split(", ")).map(value).collect();
            let (wave, source, function) = (wave.into(), source.into(), function.into());
            lines.push(Line {
                wave,
                source,
                function,
                offset: offset.parse().expect(line),
                instruction,
                values,
            });
        }
    }
    lines
}

/// What the program is given for a work-item.
fn input(item: u32) -> u64 {
    (3 + item % 23).into()
}
