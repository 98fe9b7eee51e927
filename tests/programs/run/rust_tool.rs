//! A user's tool, built outside the workspace. It prints all that the tool interface gives it, one
//! line each. `TOOL_FAULT` names a place where it goes wrong.
#![forbid(unsafe_code)]

use wavetap_tool::*;

struct Witness {
    context: Context,
    buffer: Buffer,
    thread: ThreadId,
}

fn has_fault(place: &str) -> bool {
    std::env::var("TOOL_FAULT").is_ok_and(|fault| fault == place)
}

fn may_panic(place: &str) {
    assert!(!has_fault(place), "a panic in {place}");
}

fn on_event(event: Event<'_>) {
    may_panic("event");
    match (event.phase, event.payload) {
        (Phase::Enter, Payload::CodeObject(code)) => eprintln!("code {} {:?}", code.id.0, code.uri),
        (Phase::Enter, Payload::KernelSymbol(symbol)) => {
            let name = symbol.name.to_string_lossy();
            eprintln!("symbol {} {} {} {name}", symbol.id.0, symbol.code_object.0, symbol.kernel_object);
        }
        (Phase::Enter, Payload::Enqueue(dispatch)) => *event.slot = dispatch.id,
        (Phase::Exit, Payload::Enqueue(dispatch)) => {
            eprintln!("enqueue {} {}", *event.slot, dispatch.time.is_some())
        }
        (Phase::Instant, Payload::Complete(dispatch)) => {
            eprintln!("complete {} {}", dispatch.id, dispatch.time.is_some())
        }
        _ => {}
    }
}

fn on_records(records: Records<'_>) {
    may_panic("records");
    for record in records {
        let Record::Dispatch(DispatchRecord { thread, correlation, dispatch, .. }) = record else { continue };
        let (time, [x, y, z]) = (dispatch.time.unwrap(), dispatch.grid_size);
        assert!(error_bound_ns(time).is_some_and(|error_ns| error_ns > 0));
        let ids = format!("{} {} {} {}", dispatch.id, dispatch.kernel.0, dispatch.agent.0, thread.0);
        eprintln!("record {ids} {} {x}x{y}x{z} {} {}", correlation.external, time.start_ns, time.end_ns);
    }
}

impl Tool for Witness {
    const NAME: &std::ffi::CStr = c"witness";

    fn is_wanted() -> bool {
        may_panic("is_wanted");
        !has_fault("declines")
    }

    fn initialize(setup: &Setup) -> Result<Self> {
        let (context, thread) = (setup.context()?, ThreadId::current());
        let buffer = setup.buffer(context, BufferOptions::default(), on_records)?;
        setup.trace_records(context, RecordKind::Dispatch, buffer)?;
        setup.trace_events(context, EventKind::CodeObject, on_event)?;
        setup.trace_events(context, EventKind::Dispatch, on_event)?;
        context.push_external_id(thread, 42)?;
        context.start()?;
        assert!(context.is_active()?);

        may_panic("initialize");
        if has_fault("twice") {
            setup.trace_records(context, RecordKind::Dispatch, buffer)?;
        }
        for gpu in agents()?.iter().filter(|agent| agent.kind == AgentKind::Gpu) {
            eprintln!("gpu {} {} {}", gpu.id.0, gpu.index, gpu.name);
        }
        Ok(Self { context, buffer, thread })
    }

    fn finalize(&self) -> Result<()> {
        may_panic("finalize");
        self.buffer.flush()?;
        let (active, popped) = (self.context.is_active()?, self.context.pop_external_id(self.thread)?);
        eprintln!("end {active} {popped} {}", losses() == Some(Losses::default()));
        Ok(())
    }
}

export_tool!(Witness);
