//! The harness of the whole-system tests: it stages an install, builds the programs in
//! `tests/programs`, and runs them on a ROCm runtime and a device. Whatever goes wrong is a panic
//! that names the cause, because the only callers are tests.
//!
//! ```no_run
//! use wavetap_tests::{Program, Run, Runtime, on_each_runtime};
//!
//! on_each_runtime!(simulated: the_device_runs_a_kernel);
//!
//! fn the_device_runs_a_kernel(runtime: Runtime) {
//!     let program = Program::new("launch.hip").build(runtime);
//!     let outcome = Run::new(program).gpus(1).with_truth().succeed();
//!     assert_eq!(outcome.truth().iter().filter(|row| row.name == "tick.kd").count(), 1);
//! }
//! # fn main() {}
//! ```

mod device;
mod lock;
mod program;
mod run;
mod runtime;
mod stage;
mod truth;
mod watchdog;

pub use device::{Device, Needs};
pub use program::{Program, code_object};
pub use run::{Outcome, Run};
pub use runtime::Runtime;
pub use stage::{Stage, build_tool, repo, stage};
pub use truth::{Kind, TruthRow};

/// Makes one test for each runtime out of each named `fn(Runtime)`.
///
/// The first word says what the functions need of the device (see [`Needs`]): `any_device`,
/// `simulated` or `vgpu_only`. It becomes part of the test's name, as in
/// `topic::promise::simulated::rocm_7`, which is how a run on another device leaves tests out.
#[macro_export]
macro_rules! on_each_runtime {
    ($needs:ident: $($test:ident),+ $(,)?) => {$(
        mod $test {
            mod $needs {
                fn on(runtime: $crate::Runtime) {
                    $crate::Needs::$needs().declare();
                    super::super::$test(runtime);
                }

                #[test]
                fn rocm_5_2() {
                    on($crate::Runtime::Rocm5_2);
                }

                #[test]
                fn rocm_6_3() {
                    on($crate::Runtime::Rocm6_3);
                }

                #[test]
                fn rocm_7() {
                    on($crate::Runtime::Rocm7);
                }
            }
        }
    )+};
}
