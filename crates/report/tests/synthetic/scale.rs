//! Large captures, to measure with. `docs/report.md` gives the commands.

use crate::scene::*;

/// Launches kernels of several lengths on four streams, in steps of 41 events.
pub fn busy_program(app: &mut Scene, events: u64) {
    let text = app.builder.text("step");
    for step in 0..events / 41 {
        let (thread, start_ns, end_ns) = (app.thread, app.now, Some(app.now + 20 * CALL));
        let kind = wavetap_trace::MarkerKind::Nested;
        let range = wavetap_trace::Marker { kind, text, thread, correlation: 0, start_ns, end_ns };
        app.builder.add(wavetap_trace::Event::Marker(range));
        for (launch, name) in (0..20).zip(["gemm", "relu", "softmax", "reduce", "scale"].into_iter().cycle())
        {
            app.stream = launch as u32 % 4;
            app.launch(name, US + (step * 7919 + launch * 104_729) % (9 * US));
        }
        app.now += if step % 1000 == 999 { 20 * MS } else { US };
    }
}

#[test]
#[ignore = "writes a capture of $EVENTS events into $CAPTURE, to measure with"]
fn a_large_capture_has_every_event() {
    let [events, folder] = ["EVENTS", "CAPTURE"].map(|name| std::env::var(name).expect(name));
    let events: u64 = events.parse().unwrap();
    Scene::run(folder.as_ref(), &identity(7), |app| busy_program(app, events)).finish();
    assert_eq!(wavetap_trace::Capture::open(folder).unwrap().event_count(), events / 41 * 41);
}
