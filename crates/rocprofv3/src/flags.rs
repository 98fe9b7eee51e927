//! Every flag, once. The command line, the input files' keys and the help all come from this table.

use clap::builder::{OsStringValueParser, PossibleValuesParser};
use clap::{Arg, ArgAction, Command, ValueHint};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    /// Yes, no, or nothing, which is yes.
    Switch,
    One(&'static str),
    Many(&'static str),
    OneOf(&'static [&'static str]),
    ManyOf(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    Works,
    /// The run goes on, after a line that gives this reason.
    Needless,
    Refused,
}

#[derive(Debug)]
pub struct Flag {
    pub name: &'static str,
    short: Option<char>,
    pub alias: Option<&'static str>,
    pub takes: Takes,
    pub support: Support,
    /// What it does, or why it does nothing.
    pub help: &'static str,
}

const fn flag(name: &'static str, takes: Takes, help: &'static str) -> Flag {
    Flag { name, short: None, alias: None, takes, support: Support::Works, help }
}

const fn needless(name: &'static str, takes: Takes, reason: &'static str) -> Flag {
    Flag { support: Support::Needless, ..flag(name, takes, reason) }
}

const fn refused(name: &'static str, takes: Takes, reason: &'static str) -> Flag {
    Flag { support: Support::Refused, ..flag(name, takes, reason) }
}

impl Flag {
    const fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    const fn alias(self, name: &'static str) -> Self {
        Self { alias: Some(name), ..self }
    }
}

pub const COUNTERS: &str = "wavetap traces, and reads no hardware counters; use AMD's rocprofv3 for those";
const SAMPLING: &str = "wavetap traces, and does no PC sampling; use AMD's rocprofv3 for that";
const THREAD_TRACE: &str = "wavetap records no thread trace; use AMD's rocprofv3 for that";
const FILTER: &str = "it filters counters and thread trace, never the kernel trace";
const PERFETTO: &str = "the Perfetto file is written after the run, through no buffer that could fill";
const INSTALL: &str = "this command always uses wavetap's libraries, and the program its own ROCm";

use Takes::{Many, ManyOf, One, OneOf, Switch};

const ANY: Takes = Many("VALUE");

#[rustfmt::skip]
pub static FLAGS: &[Flag] = &[
    flag("sys-trace", Switch, "Trace everything").short('s'),
    flag("runtime-trace", Switch, "Trace everything but HSA calls and HIP's compiler calls").short('r'),
    flag("kernel-trace", Switch, "Trace kernel dispatches"),
    flag("memory-copy-trace", Switch, "Trace copies"),
    flag("memory-allocation-trace", Switch, "Trace allocations and frees"),
    flag("scratch-memory-trace", Switch, "Trace scratch memory"),
    flag("hip-trace", Switch, "Trace all HIP calls"),
    flag("hip-runtime-trace", Switch, "Trace the hip* calls"),
    flag("hip-compiler-trace", Switch, "Trace the __hip* calls"),
    flag("hsa-trace", Switch, "Trace all HSA calls"),
    flag("hsa-core-trace", Switch, "Trace HSA's core calls"),
    flag("hsa-amd-trace", Switch, "Trace the hsa_amd_* calls"),
    flag("hsa-image-trace", Switch, "Trace HSA's image calls"),
    flag("hsa-finalizer-trace", Switch, "Trace HSA's finalizer calls"),
    flag("marker-trace", Switch, "Trace roctx marks and ranges"),
    flag("rccl-trace", Switch, "Trace RCCL calls"),
    flag("rocdecode-trace", Switch, "Trace rocDecode calls"),
    flag("rocjpeg-trace", Switch, "Trace rocJPEG calls"),
    flag("kokkos-trace", Switch, "Make ranges of Kokkos's labels; turns on --marker-trace and --kernel-rename"),

    flag("input", One("FILE"), "JSON or YAML with a list of jobs, each of which runs CMD once").short('i'),
    flag("output-directory", One("DIR"), "Folder of the files [default: $ROCPROF_OUTPUT_PATH, or .]").short('d'),
    flag("output-file", One("PREFIX"), "Start of their names [default: $ROCPROF_OUTPUT_FILE_NAME, or %hostname%/%pid%]").short('o'),
    flag("output-format", ManyOf(&["csv", "json", "pftrace", "rocpd", "otf2"]), "Formats to write; otf2 is refused [default: rocpd]").short('f'),
    flag("output-config", Switch, "Also write the settings, as an input file"),
    flag("minimum-output-data", One("KB"), "Write nothing for a process with less data, at 128 bytes a record"),
    flag("agent-index", OneOf(&["absolute", "relative", "type-relative"]), "How agents are numbered [default: relative]").short('A'),
    flag("group-by-queue", Switch, "Give each HSA queue a Perfetto track, as is always done, beside each stream's"),

    flag("stats", Switch, "Write statistics for each domain"),
    flag("summary", Switch, "Print one summary of all domains").short('S'),
    flag("summary-per-domain", Switch, "Print a summary of each domain").short('D'),
    flag("summary-groups", Many("REGEX"), "Print a summary of each set of domains whose names match"),
    flag("summary-output-file", One("NAME"), "stderr, stdout, or NAME of PREFIX_NAME.txt [default: stderr]"),
    flag("summary-units", OneOf(&["sec", "msec", "usec", "nsec"]), "Unit of the summaries [default: nsec]").short('u'),

    flag("mangled-kernels", Switch, "Keep kernel names mangled").short('M'),
    flag("truncate-kernels", Switch, "Cut kernel names to their base name").short('T'),
    flag("kernel-rename", Switch, "Name kernels after the roctx range that they were launched in"),

    flag("collection-period", Many("DELAY:LENGTH:REPEAT"), "Record only in these windows; a REPEAT of 0 is endless").short('P'),
    flag("collection-period-unit", OneOf(&["hour", "min", "sec", "msec", "usec", "nsec"]), "Unit of the windows [default: sec]"),
    flag("selected-regions", Switch, "Record only from roctxProfilerResume(0) to roctxProfilerPause(0)"),

    flag("preload", Many("LIB"), "Libraries to put first in LD_PRELOAD [default: $ROCPROF_PRELOAD]"),
    flag("disable-signal-handlers", Switch, "Install no signal handler in CMD, as is never done"),
    flag("log-level", OneOf(&["fatal", "error", "warning", "info", "trace", "env", "config"]), "How much to say on stderr [default: warning]"),

    needless("kernel-include-regex", One("REGEX"), FILTER),
    needless("kernel-exclude-regex", One("REGEX"), FILTER),
    needless("kernel-iteration-range", Many("RANGE"), FILTER),
    needless("perfetto-backend", OneOf(&["inprocess", "system"]), PERFETTO),
    needless("perfetto-buffer-size", One("KB"), PERFETTO),
    needless("perfetto-buffer-fill-policy", OneOf(&["discard", "ring_buffer"]), PERFETTO),
    needless("perfetto-shmem-size-hint", One("KB"), PERFETTO),
    needless("rocm-root", One("DIR"), INSTALL),
    needless("sdk-soversion", One("VERSION"), INSTALL),
    needless("sdk-version", One("VERSION"), INSTALL),

    refused("ompt-trace", Switch, "wavetap has no OMPT tool; --kernel-trace and --memory-copy-trace show OpenMP's GPU work"),
    refused("pid", ANY, "start the program with `wavetap run --standby`, and use `wavetap attach`").short('p').alias("attach"),
    refused("pmc", ANY, COUNTERS),
    refused("pmc-groups", ANY, COUNTERS),
    refused("pmc-group-interval", ANY, COUNTERS),
    refused("extra-counters", ANY, COUNTERS).short('E'),
    refused("list-avail", Switch, COUNTERS).short('L'),
    refused("pc-sampling-beta-enabled", Switch, SAMPLING),
    refused("pc-sampling-unit", ANY, SAMPLING),
    refused("pc-sampling-method", ANY, SAMPLING),
    refused("pc-sampling-interval", ANY, SAMPLING),
    refused("advanced-thread-trace", Switch, THREAD_TRACE).alias("att"),
    refused("att-library-path", ANY, THREAD_TRACE),
    refused("att-target-cu", ANY, THREAD_TRACE),
    refused("att-simd-select", ANY, THREAD_TRACE),
    refused("att-buffer-size", ANY, THREAD_TRACE),
    refused("att-shader-engine-mask", ANY, THREAD_TRACE),
    refused("att-gpu-index", ANY, THREAD_TRACE),
    refused("att-perfcounters", ANY, THREAD_TRACE),
    refused("att-perfcounter-ctrl", ANY, THREAD_TRACE),
    refused("att-activity", ANY, THREAD_TRACE),
    refused("att-serialize-all", Switch, THREAD_TRACE),
];

pub const COMMAND: &str = "CMD";

/// The command line. Its matches go to [`crate::Request::new`].
pub fn command() -> Command {
    let program = Arg::new(COMMAND).help("The program and its arguments").num_args(1..).last(true);
    Command::new("rocprofv3")
        .about("Traces an AMD GPU program with wavetap, with rocprofv3's flags and files")
        .after_help(
            "A switch may take true or false, which beats a group: -s --hsa-trace false.\n\
             Flags for counters, PC sampling and thread trace are refused.",
        )
        .version(concat!("(wavetap) ", env!("CARGO_PKG_VERSION")))
        .disable_version_flag(true)
        .args_override_self(true)
        .arg_required_else_help(true)
        .args(FLAGS.iter().map(argument))
        .arg(
            Arg::new("version")
                .short('v')
                .long("version")
                .help("Print the version")
                .action(ArgAction::Version),
        )
        .arg(program.value_parser(OsStringValueParser::new()))
}

fn argument(flag: &Flag) -> Arg {
    let argument = Arg::new(flag.name).long(flag.name).short(flag.short).alias(flag.alias).help(flag.help);
    let choices = |names: &'static [&'static str]| PossibleValuesParser::new(names);
    let argument = match flag.takes {
        Switch => argument.value_name("BOOL").num_args(0..=1).default_missing_value("true"),
        One(name @ "FILE") => argument.value_name(name).value_hint(ValueHint::FilePath),
        One(name @ "DIR") => argument.value_name(name).value_hint(ValueHint::DirPath),
        One(name) => argument.value_name(name),
        Many(name) => argument.value_name(name).num_args(0..),
        OneOf(names) => argument.value_name("CHOICE").value_parser(choices(names)).ignore_case(true),
        ManyOf(names) => argument
            .value_name("CHOICE")
            .value_parser(choices(names))
            .ignore_case(true)
            .num_args(1..)
            .value_delimiter(','),
    };
    match flag.support {
        Support::Works => argument,
        Support::Needless => argument.help_heading("Accepted, without effect"),
        Support::Refused => argument.hide(true),
    }
}
