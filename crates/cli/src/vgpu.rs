//! `wavetap vgpu`: runs a command on the virtual GPU.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use wavetap_vgpu_settings::{Settings, variable};

use crate::error::Error;
use crate::install;
use crate::launch::Launch;
use crate::run::child;

const LIBRARY: &str = "libwavetap_vgpu.so";

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    device: Device,
    /// The program and its arguments
    #[arg(value_name = "CMD", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

/// The virtual GPU's flags. One that is left out leaves its variable as it was inherited.
#[derive(Debug, Default, Args)]
pub struct Device {
    /// Number of GPUs, 1 to 16 [default: 2]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::GPUS))]
    gpus: Option<String>,
    /// How fast the GPU clocks run against the host's, in parts per million [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = checked(variable::DRIFT_PPM))]
    drift_ppm: Option<String>,
    /// How far the first GPU's clock is ahead of the host's [default: 10000000000000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::OFFSET_NS))]
    offset_ns: Option<String>,
    /// Write a CSV row with the true times of each packet and copy
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Least duration of every kernel, or of those whose name contains NAME; may be repeated [default: 2000]
    #[arg(long, value_name = "[NAME=]N", allow_negative_numbers = true, value_parser = checked(variable::KERNEL_NS))]
    kernel_ns: Vec<String>,
    /// Kernels whose name contains NAME finish only once COUNT of them have started; may be repeated
    #[arg(long, value_name = "NAME=COUNT", value_parser = checked(variable::RENDEZVOUS))]
    rendezvous: Vec<String>,
    /// Seed of all that is left to chance: completion order, delays, wander and steps [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::SEED))]
    seed: Option<String>,
    /// Never write start and end ticks to a completion signal
    #[arg(long)]
    no_timestamps: bool,
    /// Run the device as a thread of the program, not as a process beside it (for valgrind)
    #[arg(long)]
    thread: bool,
    /// Give each kernel its duration and run none of its instructions
    #[arg(long)]
    no_execute: bool,
    /// How many threads run waves [default: the number of CPUs]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::WORKERS))]
    workers: Option<String>,
    /// Turn on every fault of timing that a correct program survives; other flags override their part
    #[arg(long)]
    harsh: bool,
    /// The rate of the GPUs' counters [default: 100000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::TICK_KHZ))]
    tick_khz: Option<String>,
    /// How far each GPU clock's rate strays from the drift, either way [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = checked(variable::WANDER_PPM))]
    wander_ppm: Option<String>,
    /// How long the rate takes to reach each new value [default: 1000000000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::WANDER_PERIOD_NS))]
    wander_period_ns: Option<String>,
    /// Once in each period a counter jumps ahead by N, or stands still for -N [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::STEP_NS))]
    step_ns: Option<String>,
    /// The period of the steps [default: 1000000000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::STEP_PERIOD_NS))]
    step_period_ns: Option<String>,
    /// The longest that reading a GPU's counter takes, stalls aside [default: 10000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::SAMPLE_NS))]
    sample_ns: Option<String>,
    /// One reading of a counter in four also stalls, for up to N [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::SAMPLE_STALL_NS))]
    sample_stall_ns: Option<String>,
    /// Packets and copies start up to N late, and their end is told up to N late [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::JITTER_NS))]
    jitter_ns: Option<String>,
    /// Dispatches that may overlap run longer by up to N, and finish out of order [default: 1000]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::REORDER_NS))]
    reorder_ns: Option<String>,
    /// A dispatch reports a start that is N too early, and so may seem to overlap the one before [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::EARLY_START_NS))]
    early_start_ns: Option<String>,
    /// The Nth launch of the kernels whose name contains NAME never starts, and its queue stops; may be repeated
    #[arg(long, value_name = "NAME=N", value_parser = checked(variable::STUCK))]
    stuck: Vec<String>,
    /// The kind of GPU: gfx90a, or without execution gfx942, gfx1100 or gfx1201 [default: gfx90a]
    #[arg(long, value_name = "NAME", value_parser = checked(variable::CHIP))]
    chip: Option<String>,
    /// Number of CPU nodes, 1 to 8 [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::SOCKETS))]
    sockets: Option<String>,
    /// Every N GPUs are partitions of one card, 1 to 8 [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = checked(variable::PARTITIONS))]
    partitions: Option<String>,
    /// GPUs whose files are refused, as by a container's device rules
    #[arg(long, value_name = "N,...", value_parser = checked(variable::FORBIDDEN))]
    forbidden: Option<String>,
    /// GPUs that are in the topology and missing from /dev/dri
    #[arg(long, value_name = "N,...", value_parser = checked(variable::NO_RENDER_NODE))]
    no_render_node: Option<String>,
    /// GPUs of a kind that no runtime knows
    #[arg(long, value_name = "N,...", value_parser = checked(variable::UNSUPPORTED))]
    unsupported: Option<String>,
    /// Add a neural processor, which ROCm 7 lists as an agent and which runs nothing
    #[arg(long)]
    npu: bool,
    /// A queue sees new packets only after its doorbell is rung
    #[arg(long)]
    need_doorbells: bool,
    /// Accept the extended dispatch packets of GPUs with clusters
    #[arg(long)]
    extended_dispatch: bool,
}

/// Accepts the values that the device accepts for `variable`.
fn checked(variable: &'static str) -> impl Fn(&str) -> Result<String, String> + Clone {
    move |value| Settings::default().set(variable, value).map(|()| value.to_owned())
}

impl Device {
    /// Puts the virtual GPU under `launch`.
    pub fn attach(&self, launch: &mut Launch) -> Result<(), Error> {
        let variables = self.variables();
        // An inherited variable that is bad would otherwise show only when the runtime starts.
        Settings::read(|name| match variables.iter().find(|(variable, _)| *variable == name) {
            Some((_, value)) => Some(value.into()),
            None => std::env::var_os(name),
        })
        .map_err(|error| Error::new(error.to_string()))?;

        launch.preload(&install::library(LIBRARY)?)?;
        for (name, value) in variables {
            launch.env(name, value);
        }
        if let Some(path) = &self.truth {
            launch.env(variable::TRUTH, empty_file(path)?);
        }
        Ok(())
    }

    /// Puts the virtual GPU under this process too, as a debugger must reach the driver itself. Unless it
    /// is there already, that means starting again with the same arguments.
    pub fn attach_to_us(&self) -> Result<(), Error> {
        if is_under(std::process::id()) {
            return Ok(());
        }
        let library = install::library(LIBRARY)?;
        if std::env::var_os("LD_PRELOAD").is_some_and(|list| list.to_string_lossy().contains(LIBRARY)) {
            return Err(Error::new(format!("the loader did not preload {}", library.display())));
        }
        let us = std::env::current_exe()
            .map_err(|cause| Error::new(format!("cannot find our own program: {cause}")))?;
        let mut launch =
            Launch::new(&Vec::from_iter([us.clone().into()].into_iter().chain(std::env::args_os().skip(1))))?;
        self.attach(&mut launch)?;
        Err(Error::cannot_run(us.as_os_str(), &child::become_it(&mut launch.into_command())))
    }

    fn variables(&self) -> Vec<(&'static str, String)> {
        let list = |values: &[String]| (!values.is_empty()).then(|| values.join(","));
        let switch = |on: bool| on.then(|| "1".to_owned());
        let values = [
            (variable::GPUS, self.gpus.clone()),
            (variable::DRIFT_PPM, self.drift_ppm.clone()),
            (variable::OFFSET_NS, self.offset_ns.clone()),
            (variable::KERNEL_NS, list(&self.kernel_ns)),
            (variable::RENDEZVOUS, list(&self.rendezvous)),
            (variable::SEED, self.seed.clone()),
            (variable::NO_TIMESTAMPS, switch(self.no_timestamps)),
            (variable::THREAD, switch(self.thread)),
            (variable::NO_EXECUTE, switch(self.no_execute)),
            (variable::HARSH, switch(self.harsh)),
            (variable::STUCK, list(&self.stuck)),
            (variable::WORKERS, self.workers.clone()),
            (variable::TICK_KHZ, self.tick_khz.clone()),
            (variable::WANDER_PPM, self.wander_ppm.clone()),
            (variable::WANDER_PERIOD_NS, self.wander_period_ns.clone()),
            (variable::STEP_NS, self.step_ns.clone()),
            (variable::STEP_PERIOD_NS, self.step_period_ns.clone()),
            (variable::SAMPLE_NS, self.sample_ns.clone()),
            (variable::SAMPLE_STALL_NS, self.sample_stall_ns.clone()),
            (variable::JITTER_NS, self.jitter_ns.clone()),
            (variable::REORDER_NS, self.reorder_ns.clone()),
            (variable::EARLY_START_NS, self.early_start_ns.clone()),
            (variable::CHIP, self.chip.clone()),
            (variable::SOCKETS, self.sockets.clone()),
            (variable::PARTITIONS, self.partitions.clone()),
            (variable::FORBIDDEN, self.forbidden.clone()),
            (variable::NO_RENDER_NODE, self.no_render_node.clone()),
            (variable::UNSUPPORTED, self.unsupported.clone()),
            (variable::NPU, switch(self.npu)),
            (variable::NEED_DOORBELLS, switch(self.need_doorbells)),
            (variable::EXTENDED_DISPATCH, switch(self.extended_dispatch)),
        ];
        values.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

/// Whether the process has the virtual GPU loaded.
pub fn is_under(pid: u32) -> bool {
    std::fs::read(format!("/proc/{pid}/maps"))
        .is_ok_and(|maps| String::from_utf8_lossy(&maps).contains(LIBRARY))
}

/// Every process of the run appends to the truth file, from whatever folder it is in. So the file
/// is emptied here, and its path made absolute.
fn empty_file(path: &Path) -> Result<PathBuf, Error> {
    File::create(path)
        .and_then(|_| std::path::absolute(path))
        .map_err(|cause| Error::new(format!("cannot write the truth file {}: {cause}", path.display())))
}

/// Becomes the command, so that its signals and its exit status need no forwarding.
pub fn run(arguments: Arguments) -> Result<ExitCode, Error> {
    let mut launch = Launch::new(&arguments.command)?;
    arguments.device.attach(&mut launch)?;
    let mut command = launch.into_command();
    let cause = command.exec();
    Err(Error::cannot_run(command.get_program(), &cause))
}
