//! The driver behind `scripts/bench`. `docs/performance.md` describes the method.

mod catalogue;
mod execute;
mod export;
mod lttng;
mod measure;
mod memory;
mod report;
mod worker;

use std::process::ExitCode;
use std::{env, fs, thread};

use wavetap_tests::{Device, Runtime};

use catalogue::BENCHMARKS;

const DEFAULT_SETS: usize = 7;

struct Options {
    sets: usize,
    names: Vec<String>,
}

fn parse(mut words: impl Iterator<Item = String>) -> Result<Options, String> {
    let known: Vec<_> =
        BENCHMARKS.iter().map(|benchmark| benchmark.name).chain([memory::NAME, export::NAME, execute::NAME]).collect();
    let mut options = Options { sets: DEFAULT_SETS, names: Vec::new() };
    while let Some(word) = words.next() {
        if word == "--sets" {
            let sets = words.next().and_then(|number| number.parse().ok()).filter(|&sets| sets > 0);
            options.sets = sets.ok_or("--sets needs a number, 1 or more")?;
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
    if is_chosen(memory::NAME) {
        show(memory::NAME, memory::TITLE, memory::table());
    }
    if is_chosen(export::NAME) {
        show(export::NAME, export::TITLE, export::table());
    }
    if is_chosen(execute::NAME) {
        show(execute::NAME, execute::TITLE, execute::table(options.sets));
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
