use std::ptr;

use super::*;

fn call(name: &CStr) -> &'static Call {
    calls::APIS.iter().flat_map(|api| api.calls).find(|call| call.name == name).unwrap()
}

fn address<T: ?Sized>(place: &T) -> u64 {
    ptr::from_ref(place).expose_provenance() as u64
}

fn visit_words(call: &Call, words: &[u64], depth: i32, mut visitor: impl FnMut(Argument)) {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
    visit(
        call,
        |field| &bytes[field.offset..][..field.ty.size],
        depth,
        |argument| {
            visitor(argument);
            ControlFlow::Continue(())
        },
    );
}

/// Each argument as `name=text indirections/dereferences`.
fn printed(name: &CStr, words: &[u64], depth: i32) -> Vec<String> {
    let mut all = Vec::new();
    visit_words(call(name), words, depth, |Argument { field, text, indirections, dereferences, .. }| {
        let (name, text) = (field.name.to_string_lossy(), text.to_string_lossy());
        all.push(format!("{name}={text} {indirections}/{dereferences}"));
    });
    all
}

#[test]
fn values_have_the_forms_that_tools_store() {
    assert_eq!(
        printed(c"hipMemcpyAsync", &[0x1000, 0, 64, 1, 0], 1),
        ["dst=0x1000 1/0", "src=0 1/0", "sizeBytes=64 0/0", "kind=HostToDevice 0/0", "stream=0 1/0"]
    );
    let launch = printed(c"hipLaunchKernel", &[0x10, 2 << 32 | 1, 4 << 32 | 3, 6 << 32 | 5, 0, 7, 0x20], 1);
    assert_eq!(
        launch[1..4],
        ["numBlocks={z=3, y=2, x=1} 0/0", "dimBlocks={z=6, y=5, x=4} 0/0", "args=(null) 2/0"]
    );
    assert_eq!(printed(c"hipSetDevice", &[u64::from(-3_i32 as u32)], 0), ["deviceId=-3 0/0"]);
    assert_eq!(printed(c"hipMemcpy", &[0, 0, 0, 77], 0)[3], "kind=77 0/0");
    assert_eq!(printed(c"hsa_signal_destroy", &[5], 0), ["signal={handle=5} 0/0"]);
    assert_eq!(printed(c"hsa_agent_get_info", &[5, 17, 0], 0)[1], "attribute=HSA_AGENT_INFO_DEVICE 0/0");
    assert_eq!(printed(c"roctxMarkA", &[0], 1), ["message=(null) 1/0"]);
    assert_eq!(printed(c"roctxMarkA", &[address(c"step")], 0), ["message=step 1/0"]);
}

#[test]
fn pointers_are_followed_as_deep_as_asked() {
    let (on_stack, on_heap) = (1.5_f32, Box::new(2.5_f32));
    assert_eq!(printed(c"hipEventElapsedTime", &[address(&on_stack), 0, 0], 1)[0], "ms=1.5 1/1");
    assert_eq!(printed(c"hipEventElapsedTime", &[address(&*on_heap), 0, 0], 9)[0], "ms=2.5 1/1");
    let allocated = 0xabc0_u64;
    let place = address(&allocated);
    assert_eq!(printed(c"hipMalloc", &[place, 8], 1)[0], "ptr=0xabc0 2/1");
    for depth in [0, -1, i32::MIN] {
        assert_eq!(printed(c"hipMalloc", &[place, 8], depth)[0], format!("ptr={place:#x} 2/0"));
    }
    let text = address(c"fine");
    assert_eq!(printed(c"hsa_status_string", &[0, address(&text)], 1)[1], "status_string=fine 2/1");
}

#[test]
fn no_argument_of_any_call_faults_when_it_leads_nowhere() {
    let page = address(peek::lone_page());
    for wild in [1, page - 2, page + 4096, 1 << 63, u64::MAX] {
        for call in calls::APIS.iter().flat_map(|api| api.calls) {
            let mut count = 0;
            visit_words(call, &[wild; 64], 3, |argument| {
                count += 1;
                if argument.indirections > 0 {
                    assert_eq!(argument.text.to_str(), Ok(&*format!("{wild:#x}")), "{:?}", call.name);
                    assert_eq!(argument.dereferences, 0);
                }
            });
            assert_eq!(count, call.arguments.len());
        }
    }
}

#[test]
fn a_string_without_an_end_stops_at_unreadable_memory_or_at_the_limit() {
    let page = peek::lone_page();
    page.fill(b'x');
    let expected = format!("message={} 1/0", "x".repeat(300));
    assert_eq!(printed(c"roctxMarkA", &[address(page) + 4096 - 300], 1), [expected]);
    let long = vec![b'y'; 2 * print::LONGEST_STRING];
    let text = &printed(c"roctxMarkA", &[address(&long[1..])], 1)[0];
    assert_eq!(text.matches('y').count(), print::LONGEST_STRING);
}

#[test]
fn a_pipe_reads_just_what_the_kernels_copy_would() {
    let (page, mut bytes) = (peek::lone_page(), [0; 4]);
    page.fill(7);
    assert!(peek::through_pipe(address(page) as usize + 4092, &mut bytes));
    assert_eq!(bytes, [7; 4]);
    assert!(!peek::through_pipe(address(page) as usize + 4093, &mut bytes));
    assert!(!peek::through_pipe(1, &mut bytes));
}

#[test]
fn a_text_outlives_its_iteration_and_any_that_nest_in_it() {
    let (free, mut kept) = (call(c"hipFree"), 0);
    visit_words(free, &[0xaaaa], 0, |argument| {
        (0..3 * KEPT).for_each(|_| visit_words(free, &[0xbbbb], 0, |_| {}));
        kept = address(argument.text);
    });
    (0..KEPT).for_each(|_| visit_words(free, &[0xcccc], 0, |_| {}));
    assert_eq!(printed(c"roctxMarkA", &[kept], 0), ["message=0xaaaa 1/0"]);
}

#[test]
fn a_range_has_the_message_of_its_opening_call() {
    let range = |operation| of_callback(ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_RANGE_API, operation);
    assert_eq!(range(2).map(|call| call.arguments[0].name), Ok(c"message"));
    assert_eq!(range(4).err(), Some(ROCPROFILER_STATUS_ERROR_OPERATION_NOT_FOUND));
}
