//! `rocprofv3`: this program under that name. Each job is `wavetap run` and then an export.

mod keys;
mod outputs;
mod summary;

use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use wavetap_export::{AgentIndex, Domain, Format, KernelNames, Options};
use wavetap_rocprofv3::{Job, Request};
use wavetap_trace::Capture;
use wavetap_trace::selection::Period;
use wavetap_trace::settings::{Settings, Traced};

use crate::error::{Error, tell};
use crate::export::progress_bar;
use crate::launch::Launch;
use crate::run::{Session, why_no_kernels};
use outputs::Namer;

const DOMAINS: [(&str, Traced, Domain); 14] = [
    ("kernel-trace", Traced::KERNEL, Domain::Kernel),
    ("memory-copy-trace", Traced::COPY, Domain::Copy),
    ("memory-allocation-trace", Traced::ALLOCATION, Domain::Allocation),
    ("scratch-memory-trace", Traced::SCRATCH, Domain::Scratch),
    ("hip-runtime-trace", Traced::HIP_RUNTIME, Domain::HipRuntime),
    ("hip-compiler-trace", Traced::HIP_COMPILER, Domain::HipCompiler),
    ("hsa-core-trace", Traced::HSA_CORE, Domain::HsaCore),
    ("hsa-amd-trace", Traced::HSA_AMD, Domain::HsaAmd),
    ("hsa-image-trace", Traced::HSA_IMAGE, Domain::HsaImage),
    ("hsa-finalizer-trace", Traced::HSA_FINALIZER, Domain::HsaFinalizer),
    ("marker-trace", Traced::MARKER, Domain::Marker),
    ("rccl-trace", Traced::RCCL, Domain::Rccl),
    ("rocdecode-trace", Traced::ROCDECODE, Domain::RocDecode),
    ("rocjpeg-trace", Traced::ROCJPEG, Domain::RocJpeg),
];

const FORMATS: [(&str, Format); 4] =
    [("csv", Format::Csv), ("json", Format::Json), ("pftrace", Format::Perfetto), ("rocpd", Format::Sqlite)];

pub fn is_our_name() -> bool {
    let called = env::args_os().next().unwrap_or_default();
    Path::new(&called).file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"rocprofv3"))
}

pub fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        say(&error.to_string());
        error.exit_code()
    })
}

/// One write, so that ranks don't mix their lines. A closed stream must not change the exit status.
fn say(line: &str) {
    tell(&format!("rocprofv3: {line}\n"));
}

fn run() -> Result<ExitCode, Error> {
    let matches = wavetap_rocprofv3::command().get_matches();
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    let variables: Vec<_> = env::vars_os().map(|(name, value)| (text(name), text(value))).collect();
    let request = Request::new(&matches, &variables).map_err(Error::new)?;
    request.warnings.iter().for_each(|warning| say(warning));

    let pass = |index: usize| (request.jobs.len() > 1).then_some(index + 1);
    let mut passes = Vec::new();
    for (index, job) in request.jobs.iter().enumerate() {
        let namer = Namer::new(job, pass(index), &variables);
        namer.check_folder(&request.command)?;
        passes.push((job, launch(job, &request)?, namer));
    }
    if let Some(folder) = env::var_os("ROCPROF_TMPDIR").filter(|folder| !folder.is_empty()) {
        fs::create_dir_all(&folder).map_err(|cause| {
            Error::new(format!("ROCPROF_TMPDIR: cannot make {}: {cause}", folder.display()))
        })?;
        let _ = tempfile::env::override_temp_dir(folder.as_ref());
    }

    let mut last_failure = ExitCode::SUCCESS;
    for (job, launch, namer) in passes {
        if matches!(job.word("log-level"), Some("env" | "config")) {
            say(job.to_json().trim_end());
        }
        let mut session = Session::begin(None, None)?;
        configure(job, &mut session.settings);
        let status = session.run(launch)?;
        let written = write(job, &namer, &session).inspect_err(|cause| keep(&session.settings.folder, cause));
        let code = session.end(status, || {});
        if status.signal().is_some() {
            return Ok(code);
        } else if !status.success() {
            last_failure = code;
        } else if written.is_err() {
            last_failure = ExitCode::FAILURE;
        }
    }
    Ok(last_failure)
}

fn launch(job: &Job, request: &Request) -> Result<Launch, Error> {
    let mut launch = Launch::new(&request.command)?;
    for library in job.words("preload").iter().flat_map(|list| list.split(':')).filter(|it| !it.is_empty()) {
        launch.preload_first(library.as_ref())?;
    }
    if job.is_on("kokkos-trace") {
        const VARIABLE: &str = "KOKKOS_TOOLS_LIBS";
        if env::var_os(VARIABLE).is_some_and(|tools| !tools.is_empty()) {
            say(&format!("--kokkos-trace replaces {VARIABLE}, since Kokkos loads only one tool"));
        }
        launch.env(VARIABLE, crate::install::library("libwavetap_kokkos.so")?);
    }
    match job.word("log-level") {
        Some("info") => launch.env("WAVETAP_VERBOSE", "1"),
        Some("trace") => launch.env("WAVETAP_VERBOSE", "3"),
        _ => {}
    }
    Ok(launch)
}

fn configure(job: &Job, settings: &mut Settings) {
    let asked = DOMAINS.iter().filter(|row| job.is_on(row.0));
    let ranges = if job.is_on("kernel-rename") { Traced::MARKER } else { Traced::NONE };
    settings.traced = asked.fold(ranges, |all, row| all | row.1);
    settings.selection.paused = job.is_on("selected-regions");
    settings.selection.periods.extend(job.periods.iter().map(|period| Period {
        delay_ns: period.delay.as_nanos() as u64,
        length_ns: period.length.as_nanos() as u64,
        repeat: period.repeat,
    }));
}

fn options(job: &Job) -> Options {
    let mut options = Options::new(".");
    options.formats = FORMATS.iter().filter(|row| job.formats().contains(&row.0)).map(|row| row.1).collect();
    options.domains = DOMAINS.iter().filter(|row| job.is_on(row.0)).map(|row| row.2).collect();
    options.stats = job.is_on("stats") || job.wants_summary();
    options.rename_kernels = job.is_on("kernel-rename");
    options.kernel_names = match (job.is_on("mangled-kernels"), job.is_on("truncate-kernels")) {
        (true, _) => KernelNames::Mangled,
        (false, true) => KernelNames::Truncated,
        (false, false) => KernelNames::Demangled,
    };
    options.agent_index = match job.word("agent-index") {
        Some("absolute") => AgentIndex::Absolute,
        Some("type-relative") => AgentIndex::TypeRelative,
        _ => AgentIndex::Relative,
    };
    options
}

/// Writes the files and the summaries of the run that has just ended.
fn write(job: &Job, namer: &Namer, session: &Session) -> Result<(), Box<dyn std::error::Error>> {
    let capture = session.capture()?;
    say_what_is_missing(&capture);
    if let Some(cause) = why_no_kernels(&capture).filter(|_| job.is_on("kernel-trace")) {
        say(cause);
    }

    let inform = |line: &str| {
        if !matches!(job.word("log-level"), Some("fatal" | "error")) {
            say(line);
        }
    };
    let mut options = options(job);
    options.outputs = namer.outputs(&capture.processes, &inform)?;
    if options.outputs.is_empty() {
        return Ok(());
    }
    let mut files = wavetap_export::export(&capture, &options, &mut progress_bar("exporting"))?;

    for output in &options.outputs {
        let mut write_beside = |name: &str, text: &str| {
            let path = outputs::file(output, name);
            let written = wavetap_export::write_whole(&path, |file| file.write_all(text.as_bytes()));
            written.map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
            files.push(path);
            Ok::<_, String>(())
        };
        if job.is_on("output-config") {
            write_beside("config.json", &job.to_json())?;
        }
        if job.wants_summary() {
            let text =
                summary::text(job, &wavetap_export::statistics(&capture, &options, &output.processes)?);
            match job.word("summary-output-file").unwrap_or("stderr") {
                name if name.eq_ignore_ascii_case("stderr") => tell(&text),
                name if name.eq_ignore_ascii_case("stdout") => _ = io::stdout().write_all(text.as_bytes()),
                name => {
                    let name = namer.expand(name, &capture.processes, output.processes[0]).replace('/', "_");
                    write_beside(&format!("{}.txt", name.strip_suffix(".txt").unwrap_or(&name)), &text)?;
                }
            }
        }
    }
    files.iter().for_each(|file| inform(&format!("wrote {}", file.display())));
    Ok(())
}

fn say_what_is_missing(capture: &Capture) {
    if capture.nested {
        say(Capture::NESTED);
    } else if capture.processes.is_empty() && capture.damage().next().is_none() {
        say(
            "no files are written, since no GPU runtime was hooked; `wavetap doctor PROGRAM` looks for a cause",
        );
    }
    for process in &capture.processes {
        for note in wavetap_export::notes(process, &[]).iter().filter(|note| !note.is_of_a_file()) {
            say(&format!("process {}: {}", process.identity.pid, note.description));
        }
    }
    capture.damage().for_each(|damage| say(&damage.to_string()));
}

/// The run may have taken days, so a failed export must not take its records along.
fn keep(capture: &Path, cause: &dyn std::fmt::Display) {
    say(&cause.to_string());
    let kept = capture.with_extension("kept");
    if fs::rename(capture, &kept).is_ok() {
        say(&format!("the capture is kept in {}; `wavetap export` reads it", kept.display()));
    }
}
