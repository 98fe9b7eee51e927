//! The HSA and HIP libraries that a program would get, and how wavetap gets into each.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::binary::{Binary, Loaded, SYSTEM_LOADER, entries, is_library};
use super::findings::Findings;
use super::program::Program;
use super::variables::is_no;
use crate::install;

pub const HSA: &str = "libhsa-runtime64";
pub const HIP: &str = "libamdhip64";
const REGISTER_CALL: &str = "rocprofiler_register_library_api_table";

/// The libraries that wavetap has its own of.
const REPLACED: [&str; 5] = [
    "librocprofiler-sdk",
    "librocprofiler-register",
    "librocprofiler-sdk-roctx",
    "libroctx64",
    "libroctracer64",
];

#[derive(Debug)]
pub struct Runtime {
    pub loader: PathBuf,
    pub hsa: PathBuf,
    pub hip: Option<PathBuf>,
    /// All that is loaded with them.
    pub libraries: Vec<PathBuf>,
    /// The folders of Python packages that bring a runtime.
    bundles: Vec<PathBuf>,
}

impl Runtime {
    /// The one that the program links, or else the one that it would find if it asked later.
    pub fn find(program: Program, findings: &mut Findings) -> Option<Self> {
        let Program { loader, mut loaded, own_path, bundles } = program;
        let loader = loader.unwrap_or(SYSTEM_LOADER.into());
        if loaded.named(HSA).is_none() {
            let folders = bundles.iter().chain(&own_path).cloned().chain(search_path());
            let Some(library) = folders.into_iter().find_map(|folder| newest_in(&folder)) else {
                let fix = "install ROCm, or name it with ROCM_PATH or LD_LIBRARY_PATH";
                findings.problem("runtime", format!("no {HSA} or {HIP} was found"), fix);
                return None;
            };
            let own = Loaded::list(&loader, &library, &own_path);
            if let Some(fault) = own.faults.first() {
                let fix = "install what it lacks, or add that folder to LD_LIBRARY_PATH";
                findings.problem("runtime", format!("{} will not load: {fault}", library.display()), fix);
                return None;
            }
            if !loaded.paths.is_empty() {
                findings.fine("runtime", "the program links none; this is the one that it would find later");
            }
            loaded.paths.splice(0..0, [library].into_iter().chain(own.paths));
        }
        let Some(hsa) = loaded.named(HSA).cloned() else {
            findings.problem(
                "runtime",
                format!("this HIP does not load {HSA}"),
                "install HIP's build for AMD GPUs",
            );
            return None;
        };
        Some(Self { loader, hsa, hip: loaded.named(HIP).cloned(), libraries: loaded.paths, bundles })
    }

    pub fn describe(&self, findings: &mut Findings) {
        let registers = !env::var("ROCPROFILER_REGISTER_ENABLED").is_ok_and(|value| is_no(&value));
        let mut describe = |subject, path: &Path, way: &dyn Fn(&Binary) -> &'static str| {
            let file = path.canonicalize().unwrap_or(path.into());
            match Binary::read(&file) {
                Ok(binary) => findings.fine(subject, format!("{}; way in: {}", file.display(), way(&binary))),
                Err(cause) => {
                    findings.problem(subject, format!("{}: {cause}", file.display()), "reinstall it")
                }
            }
        };
        let hsa_registers = registers && env::var("HSA_TOOLS_DISABLE_REGISTER").as_deref() != Ok("1");
        describe("HSA", &self.hsa, &|hsa| match () {
            () if hsa_registers && hsa.imports(REGISTER_CALL) => "the register call",
            () if hsa.mentions("HSA_AMD_TOOL_PRIORITY") => "OnLoad, which it finds in the preloaded SDK",
            () => "OnLoad, through HSA_TOOLS_LIB, which the SDK extends",
        });
        match &self.hip {
            Some(path) => describe("HIP", path, &|hip| match () {
                () if !registers => "only HIP's own callback, which gives no return values",
                () if hip.imports(REGISTER_CALL) => "the register call",
                () if hip.exports("hipRegisterTracerCallback") => {
                    "the preloaded shim, or hipRegisterTracerCallback for callers that use dlsym"
                }
                () => "the preloaded shim, or hipRegisterApiCallback for callers that use dlsym",
            }),
            None => findings.fine("HIP", "not used with this HSA"),
        }
        self.check_copies(findings);
    }

    fn check_copies(&self, findings: &mut Findings) {
        let real = |path: &Path| path.canonicalize().unwrap_or(path.into());
        let bundled = self.bundles.iter().flat_map(|folder| entries(folder));
        let mut files: Vec<_> = self.libraries.iter().cloned().chain(bundled).map(|it| real(&it)).collect();
        files.sort();
        files.dedup();

        for other in files.iter().filter(|file| is_library(file, HSA) && **file != real(&self.hsa)) {
            let text = format!("{} is a second HSA; only the first to start is traced", other.display());
            findings.warning("copies", text, "make every library and package use one ROCm");
        }
        let Ok(sdk) = install::library("librocprofiler-sdk.so.1") else { return };
        let ours = real(&sdk).with_file_name("");
        files.retain(|file| !file.starts_with(&ours) && REPLACED.iter().any(|stem| is_library(file, stem)));
        if !files.is_empty() {
            let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
            findings.warning(
                "copies",
                format!("the program brings its own {}, which a tool would get", names.join(", ")),
                format!("use `wavetap run`, or preload the libraries of those names from {}", ours.display()),
            );
        }
    }
}

/// Where a runtime is looked for, in order.
fn search_path() -> Vec<PathBuf> {
    let mut folders: Vec<_> = env::var_os("LD_LIBRARY_PATH").iter().flat_map(env::split_paths).collect();
    folders.extend(env::var_os("ROCM_PATH").map(|root| Path::new(&root).join("lib")));
    let cache = Command::new("/sbin/ldconfig").arg("-p").output().map(|it| it.stdout).unwrap_or_default();
    for (_, file) in String::from_utf8_lossy(&cache).lines().filter_map(|line| line.split_once(" => ")) {
        if [HIP, HSA].iter().any(|stem| is_library(file.as_ref(), stem)) {
            folders.extend(Path::new(file).parent().map(PathBuf::from));
        }
    }
    folders.push("/opt/rocm/lib".into());
    folders
}

/// The folder's HIP, which leads to its HSA, or else its HSA.
fn newest_in(folder: &Path) -> Option<PathBuf> {
    let files = entries(folder);
    [HIP, HSA]
        .iter()
        .find_map(|stem| files.iter().rfind(|file| is_library(file, stem) && file.exists()))
        .cloned()
}
