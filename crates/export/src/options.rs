//! What to export, and where to.

use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Csv,
    Json,
    Perfetto,
    Sqlite,
    Parquet,
}

/// A kind of record that can be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Kernel,
    Copy,
    Allocation,
    Scratch,
    HipRuntime,
    HipCompiler,
    HsaCore,
    HsaAmd,
    HsaImage,
    HsaFinalizer,
    Marker,
    Rccl,
    RocDecode,
    RocJpeg,
}

impl Domain {
    pub const ALL: [Self; 14] = [
        Self::Kernel,
        Self::Copy,
        Self::Allocation,
        Self::Scratch,
        Self::HipRuntime,
        Self::HipCompiler,
        Self::HsaCore,
        Self::HsaAmd,
        Self::HsaImage,
        Self::HsaFinalizer,
        Self::Marker,
        Self::Rccl,
        Self::RocDecode,
        Self::RocJpeg,
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KernelNames {
    /// `void ns::scale<3>(float*)`
    #[default]
    Demangled,
    /// `_ZN2ns5scaleILi3EEEvPf.kd`
    Mangled,
    /// `scale`
    Truncated,
}

/// How CSV files name an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AgentIndex {
    /// `Agent` and its node.
    Absolute,
    /// `Agent` and its logical node.
    #[default]
    Relative,
    /// `GPU` or `CPU`, and its number among those.
    TypeRelative,
}

/// One set of files, each named `FOLDER/PREFIX_NAME.EXT`, or `FOLDER/NAME.EXT` if the prefix is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub folder: PathBuf,
    /// It may hold `/`.
    pub prefix: OsString,
    /// Places in the capture's `processes`.
    pub processes: Vec<usize>,
}

impl Output {
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let mut file = self.prefix.clone();
        if !file.is_empty() {
            file.push("_");
        }
        file.push(name);
        self.folder.join(file)
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub formats: Vec<Format>,
    pub domains: Vec<Domain>,
    /// Whether CSV has its `_stats` files, and JSON its summary.
    pub stats: bool,
    pub kernel_names: KernelNames,
    /// Names each kernel after the innermost roctx range that it was launched in, if there is one.
    pub rename_kernels: bool,
    pub agent_index: AgentIndex,
    /// If there are none, CSV and JSON have `HOST/PID_NAME.EXT` in `folder` for each process, and the
    /// other formats hold all processes together.
    pub outputs: Vec<Output>,
    pub folder: PathBuf,
}

impl Options {
    /// Every domain, with statistics, in no format yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            formats: Vec::new(),
            domains: Domain::ALL.into(),
            stats: true,
            kernel_names: KernelNames::default(),
            rename_kernels: false,
            agent_index: AgentIndex::default(),
            outputs: Vec::new(),
            folder: folder.into(),
        }
    }
}
