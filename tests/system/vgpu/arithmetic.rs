//! The GPU's arithmetic against the host's. The runtime has no part in it, so one is enough.

mod vgpu_only {
    use wavetap_tests::{Program, Run, Runtime};

    fn agrees_with_the_host(program: Program) {
        let outcome = Run::new(program.build(Runtime::Rocm7)).succeed();
        assert!(outcome.reports().is_empty(), "{outcome}");
        for topic in ["ok expressions.", "ok functions."] {
            assert!(outcome.stdout.contains(topic), "{outcome}");
        }
    }

    fn program(level: &str) -> Program {
        Program::new("kernels/arithmetic.hip").flag(level)
    }

    #[test]
    fn unoptimised_arithmetic_agrees_with_the_host() {
        agrees_with_the_host(program("-O0"));
    }

    #[test]
    fn optimised_arithmetic_agrees_with_the_host() {
        agrees_with_the_host(program("-O3"));
    }

    #[test]
    fn the_latest_compilers_arithmetic_agrees_with_the_host() {
        agrees_with_the_host(program("-O3").latest_compiler());
    }
}
