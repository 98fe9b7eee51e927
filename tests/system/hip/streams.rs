//! A tool learns the stream of each kernel and copy, in the way that JAX does.

use std::collections::HashSet;

use wavetap_tests::{Runtime, on_each_runtime};

use super::ways::*;

on_each_runtime!(any_device: work_shows_its_stream_and_no_two_streams_share_an_id);

fn work_shows_its_stream_and_no_two_streams_share_an_id(runtime: Runtime) {
    for way in BOTH {
        let trace = way.trace(scenario(runtime, "streams"), "streams");
        let kernels = kernels(&trace);
        let kernel = |tag| *kernels.iter().find(|kernel| kernel.number("tag") == tag).unwrap();
        let stream = |tag| kernel(tag).number("external") - MARK;

        // Twelve streams, one in place of the fourth, one made while the tool was stopped, the
        // default stream, and the own streams of two threads.
        assert_eq!((1..=17).map(stream).collect::<HashSet<_>>().len(), 17);
        assert_eq!(stream(15), 0);
        for tag in 1..=17 {
            assert_eq!(only(&trace, "copy", "bytes", LARGE + tag).number("external") - MARK, stream(tag));
        }
        assert!((1..=12).map(|tag| kernel(tag).number("queue")).collect::<HashSet<_>>().len() <= 4);

        let told = |event| -> Vec<_> {
            trace.events(event).iter().map(|event| (event.number("id"), event.number("stream"))).collect()
        };
        let used = |tag| (stream(tag), only(&trace, "uses", "tag", tag).number("stream"));
        assert_eq!(told("created"), (1..=13).map(used).collect::<Vec<_>>());
        assert_eq!(told("destroyed"), [used(4)]);
    }
}

#[test]
fn a_launch_shows_the_stream_in_its_configuration() {
    for way in BOTH {
        let trace = way.trace(scenario(Runtime::Rocm7, "configured"), "streams");
        let stream = MARK + trace.events("created")[0].number("id");
        let kernels = kernels(&trace);
        let of_tag = |tag| kernels.iter().find(|kernel| kernel.number("tag") == tag).unwrap();
        assert_eq!([1, 2].map(|tag| of_tag(tag).number("external")), [stream; 2]);
    }
}
