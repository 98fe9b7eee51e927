//! Draws the plot of `docs/timestamps.md` from the tests' simulated clock:
//! `cargo run -p wavetap-clock --example plot > docs/timestamps.svg`

#[allow(dead_code)]
#[path = "../tests/simulated/world.rs"]
mod world;

use wavetap_clock::Interval;
use world::{BOOT_NS, Device, MS, Outcome, SECOND, US, World};

const SECONDS: u64 = 60;
const TICK_NS: u64 = 10;
/// How long after a kernel's end upstream's handler is taken to run.
const HANDLER_NS: u64 = 10 * US;
/// The frame of the plot, in pixels.
const LEFT: f64 = 70.0;
const RIGHT: f64 = 570.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 320.0;
/// One for each power of ten on the scale of errors.
const DECADES: [&str; 8] = ["≤ 10 ns", "100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms"];

fn x(time_ns: u64) -> f64 {
    LEFT + (RIGHT - LEFT) * time_ns as f64 / (SECONDS * SECOND) as f64
}

fn y(error_ns: u64) -> f64 {
    BOTTOM - (BOTTOM - TOP) * ((error_ns.max(10) as f64).log10() - 1.0) / (DECADES.len() - 1) as f64
}

/// Ticks at their nominal rate, from an offset that is exact at time 0.
fn uncorrected(device: &Device, outcome: &Outcome) -> Outcome {
    let time_ns = |tick: u64| BOOT_NS + (tick - device.first_tick) * TICK_NS;
    let (start_ns, end_ns) = (time_ns(outcome.span.start_tick), time_ns(outcome.span.end_tick));
    Outcome { placed: Interval { start_ns, end_ns, error_ns: 0 }, ..*outcome }
}

/// Moves an interval just far enough to end before its own handler ran, and then to start after its enqueue.
fn shifted(outcome: &Outcome) -> Outcome {
    let (span, Interval { start_ns, end_ns, .. }) = (outcome.span, outcome.placed);
    let handled_ns = BOOT_NS + outcome.kernel.end + HANDLER_NS;
    let moved_ns = (start_ns - end_ns.saturating_sub(handled_ns)).max(span.enqueue_ns);
    let placed = Interval { start_ns: moved_ns, end_ns: moved_ns + (end_ns - start_ns), error_ns: 0 };
    Outcome { placed, ..*outcome }
}

fn draw(name: &str, colour: &str, outcomes: &[Outcome], of: impl Fn(&Outcome) -> u64) {
    let dot = |outcome: &Outcome| format!("M{:.0} {:.0}h0", x(outcome.kernel.start), y(of(outcome)));
    let dots: String = outcomes.iter().map(dot).collect();
    println!(r#"<path d="{dots}" stroke="{colour}" stroke-width="3" stroke-linecap="round"/>"#);
    let mut values: Vec<_> = outcomes.iter().map(of).collect();
    values.sort_unstable();
    let median_ns = values[values.len() / 2];
    let (left, level, median_us) = (RIGHT + 10.0, y(median_ns) + 4.0, median_ns as f64 / 1e3);
    let digits = if median_us < 10.0 { 2 } else { 0 };
    println!(r#"<text x="{left}" y="{level:.0}" fill="{colour}">{name}: {median_us:.digits$} µs</text>"#);
}

fn main() {
    let device = Device {
        hz: SECOND / TICK_NS,
        first_tick: 1 << 46,
        drift_ppm: 500.0,
        flip_ns: 25 * SECOND,
        wander_ppm: 50.0,
        steps: Vec::new(),
        halt: 0..0,
        sample_ns: 2 * US..=10 * US,
        preempt_one_in: 50,
    };
    let (mut world, mut live) = (World::new(device.clone(), Some(device.hz), 1).introduced(), Vec::new());
    while world.now < SECONDS * SECOND {
        let train = world.train(16, 50 * US..=400 * US, 0..=3 * US);
        live.extend(world.run(&train));
        let pause = world.pick(50 * MS..=200 * MS);
        world.idle(pause);
    }
    // A stride that shares no factor with a train's length shows every place in a train.
    let some = |outcomes: &[Outcome]| outcomes.iter().step_by(17).copied().collect::<Vec<_>>();
    let refitted = some(&world.refit(&live));
    let plain: Vec<_> = refitted.iter().map(|outcome| uncorrected(&device, outcome)).collect();

    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="780" height="355" font-family="sans-serif" font-size="12">"#
    );
    println!(r#"<rect width="100%" height="100%" fill="white"/>"#);
    println!(
        r#"<text x="{LEFT}" y="22" font-size="14">How far a kernel's times are from the truth, with each median</text>"#
    );
    for (label, power) in DECADES.iter().zip(1..) {
        let level = y(10_u64.pow(power));
        println!(r##"<path d="M{LEFT} {level:.0}H{RIGHT}" stroke="#ddd"/>"##);
        println!(r#"<text x="{}" y="{:.0}" text-anchor="end">{label}</text>"#, LEFT - 8.0, level + 4.0);
    }
    for second in (0..=SECONDS).step_by(10) {
        println!(
            r#"<text x="{:.0}" y="{}" text-anchor="middle">{second} s</text>"#,
            x(second * SECOND),
            BOTTOM + 20.0
        );
    }
    draw("uncorrected", "#666", &plain, Outcome::error);
    draw("upstream's shifting", "#d55e00", &plain.iter().map(shifted).collect::<Vec<_>>(), Outcome::error);
    draw("wavetap's bound", "#009e73", &refitted, |outcome| outcome.placed.error_ns);
    draw("wavetap's error", "#0072b2", &refitted, Outcome::error);
    println!("</svg>");
}
