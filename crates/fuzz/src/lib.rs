//! Feeds a parser damaged copies of valid samples. A target is a unit test in a module named `fuzz`,
//! beside its parser. It fails on a panic, an overflow, or an input that takes too much memory or time.
//!
//! ```no_run
//! use wavetap_fuzz::{Shape, fuzz};
//!
//! fuzz(Shape::Text, 1000, &["12", "-7"], |bytes| String::from_utf8_lossy(bytes).parse::<i8>().is_ok());
//! ```

mod cap;
pub mod capture;
mod coverage;
mod elf;
mod mutate;

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

pub use cap::{capped, scratch};
pub use elf::elf;
pub use mutate::Shape;

/// How many inputs are kept to be damaged further.
const MOST_KEPT: usize = 4096;

/// Gives `parse` each sample, and then `runs` damaged ones: the same each time. It says whether it accepted one.
///
/// `WAVETAP_FUZZ_SECONDS` takes the place of `runs`, `WAVETAP_FUZZ_SEED` gives other inputs, and
/// `WAVETAP_FUZZ_INPUT` names a file that is the only one.
pub fn fuzz(shape: Shape, runs: u64, samples: &[impl AsRef<[u8]>], mut parse: impl FnMut(&[u8]) -> bool) {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let number = |name| variable(name).map(|value| value.parse::<u64>().expect(name));
    capped(|| {
        let last_input = File::create(scratch().join(cap::LAST_INPUT)).expect("a file for the input");
        let mut execute = |input: &[u8]| {
            last_input.write_all_at(input, 0).and_then(|()| last_input.set_len(input.len() as u64)).unwrap();
            cap::allow(cap::CPU_TIME);
            coverage::clear();
            parse(input)
        };
        if let Some(path) = variable("WAVETAP_FUZZ_INPUT") {
            execute(&fs::read(&path).expect(&path));
            return;
        }

        let mut seen = coverage::Seen::default();
        let mut kept: Vec<_> = samples.iter().map(|sample| sample.as_ref().to_vec()).collect();
        for (index, sample) in kept.iter().enumerate() {
            assert!(execute(sample), "sample {index} is refused");
            seen.add();
        }
        let mut random = fastrand::Rng::with_seed(number("WAVETAP_FUZZ_SEED").unwrap_or(0));
        let end = number("WAVETAP_FUZZ_SECONDS").map(|it| Instant::now() + Duration::from_secs(it));
        let (mut done, mut accepted) = (0, 0);
        while end.map_or(done < runs, |end| Instant::now() < end) {
            let among = if random.u8(..4) == 0 { samples.len() } else { kept.len() };
            let mut input = kept[random.usize(..among)].clone();
            let donor = &kept[random.usize(..kept.len())];
            mutate::mutate(shape, &mut input, donor, &mut random);
            let is_accepted = execute(&input);
            (done, accepted) = (done + 1, accepted + u64::from(is_accepted));
            // Without coverage to go by, damage piles up on what is still accepted.
            if seen.add().unwrap_or_else(|| is_accepted && random.u8(..8) == 0) {
                match kept.len() {
                    MOST_KEPT.. => kept[random.usize(samples.len()..MOST_KEPT)] = input,
                    _ => kept.push(input),
                }
            }
        }
        let edges = seen.edges().map(|edges| format!(", {edges} edges reached")).unwrap_or_default();
        println!("{}: {done} executions, {accepted} accepted{edges}", cap::test_name());
        assert!(accepted > 0, "no input got past the parser's first checks");
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "WAVETAP_FUZZ_INPUT=")]
    fn a_number_that_overflows_is_found_and_its_input_is_kept() {
        fuzz(Shape::Text, 1000, &["size 12\n"], |bytes| {
            let number = String::from_utf8_lossy(bytes).replace("size", "").trim().parse::<u64>();
            number.is_ok_and(|number| number.checked_add(1).unwrap() > 0)
        });
    }

    #[test]
    #[should_panic(expected = "memory allocation of")]
    fn a_count_that_is_believed_meets_the_memory_cap() {
        fuzz(Shape::Binary, 1000, &[[1, 0, 0, 0]], |bytes| {
            let count = bytes.first_chunk().map_or(0, |count| u32::from_le_bytes(*count));
            !std::hint::black_box(vec![0_u8; count as usize]).is_empty()
        });
    }

    #[test]
    #[should_panic(expected = "CPU time")]
    fn an_endless_loop_is_ended() {
        capped(|| {
            cap::allow(Duration::from_millis(20));
            loop {
                std::hint::spin_loop();
            }
        });
    }
}
