//! The driver behind `scripts/bench`. `docs/performance.md` describes the method.

mod catalogue;
mod execute;
mod export;
mod idle;
mod instructions;
mod lttng;
mod measure;
mod memory;
mod report;
mod start_up;
mod worker;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, thread};

use wavetap_tests::{Device, Runtime};

use catalogue::BENCHMARKS;

const DEFAULT_SETS: usize = 7;

/// The benchmarks that are no row of the catalogue: a name, a title, and the table of so many sets.
type Other = (&'static str, &'static str, fn(usize) -> Result<String, String>);

const OTHERS: [Other; 6] = [
    (start_up::NAME, start_up::TITLE, start_up::table),
    (idle::NAME, idle::TITLE, |_| idle::table()),
    (memory::NAME, memory::TITLE, |_| memory::table()),
    (instructions::NAME, instructions::TITLE, |_| instructions::table()),
    (export::NAME, export::TITLE, |_| export::table()),
    (execute::NAME, execute::TITLE, execute::table),
];

struct Options {
    sets: usize,
    names: Vec<String>,
}

fn parse(mut words: impl Iterator<Item = String>) -> Result<Options, String> {
    let known: Vec<_> =
        BENCHMARKS.iter().map(|benchmark| benchmark.name).chain(OTHERS.map(|other| other.0)).collect();
    let mut options = Options { sets: DEFAULT_SETS, names: Vec::new() };
    while let Some(word) = words.next() {
        if word == "--sets" {
            let sets = words.next().and_then(|number| number.parse().ok()).filter(|&sets| sets > 0);
            options.sets = sets.ok_or("--sets needs a number, 1 or more")?;
        } else if word == "--peer" {
            let prefix = words.next().ok_or("--peer needs the prefix of an installed rocprofiler-sdk")?;
            let library = Path::new(&prefix).join("lib/librocprofiler-sdk.so");
            let found =
                library.canonicalize().map_err(|cause| format!("--peer: {}: {cause}", library.display()))?;
            worker::PEER.set(found).map_err(|_| "--peer takes one SDK")?;
        } else if known.contains(&word.as_str()) {
            options.names.push(word);
        } else {
            return Err(format!("no benchmark is called '{word}'; choose from {}", known.join(", ")));
        }
    }
    Ok(options)
}

fn main() -> ExitCode {
    let options = match parse(env::args().skip(1)) {
        Ok(options) => options,
        Err(message) => {
            eprintln!("bench: {message}");
            return ExitCode::from(2);
        }
    };
    let is_chosen = |name: &str| options.names.is_empty() || options.names.iter().any(|word| word == name);

    let version = fs::read_to_string(Runtime::Rocm7.dir().join("version")).unwrap_or_default();
    let device = match Device::current() {
        Device::Virtual => "the virtual GPU".to_owned(),
        Device::Hardware => "this machine's GPU".to_owned(),
        Device::Preloaded(library) => library.display().to_string(),
    };
    println!("ROCm {} on {device}; load average {}.", version.trim(), load_average());
    println!("Each figure is the median of {} sets of processes, then the lowest and highest.", options.sets);

    let mut all_valid = true;
    let mut show = |name: &str, title: &str, outcome: Result<String, String>| {
        all_valid &= outcome.is_ok();
        println!("\n{name}: {title}\n{}", outcome.unwrap_or_else(|cause| format!("  VOID: {cause}")));
    };
    for benchmark in BENCHMARKS.iter().filter(|benchmark| is_chosen(benchmark.name)) {
        let sets: Result<Vec<_>, _> = (0..options.sets).map(|_| measure::one_set(benchmark)).collect();
        show(benchmark.name, benchmark.title, sets.map(|sets| report::table(benchmark, &sets)));
        if benchmark.work.waits && Device::current() != Device::Hardware && cores() < 3 {
            println!(
                "  With under 3 cores the baseline's handlers compete with the device, which flatters us."
            );
        }
    }
    for (name, title, table) in OTHERS.into_iter().filter(|other| is_chosen(other.0)) {
        show(name, title, table(options.sets));
    }
    if all_valid { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, Into::into)
}

fn load_average() -> String {
    let text = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    text.split(' ').next().unwrap_or_default().to_owned()
}
