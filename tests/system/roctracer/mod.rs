//! `libroctracer64`. Its programs check most things themselves, and exit with 1 at the first that is wrong.

mod hip;
mod interface;
mod layouts;
mod pools;

use wavetap_tests::{Program, stage};

fn client(source: &str) -> Program {
    Program::new(format!("roctracer/{source}")).link(stage().lib("libroctracer64.so"))
}
