//! A tool in safe Rust that writes events.log in the logger's words, so that the two can be compared.
#![forbid(unsafe_code)]

use std::fs::File;
use std::io::Write;

use wavetap_tool::*;

struct Twin(Buffer);

fn note(line: String) {
    let mut log = File::options().append(true).create(true).open("events.log").unwrap();
    log.write_all(format!("{line} tool=rust\n").as_bytes()).unwrap();
}

fn origin(thread: ThreadId, ids: Correlation) -> String {
    format!("thread={} id={} external={} ancestor={}", thread.0, ids.internal, ids.external, ids.ancestor)
}

fn times(time: Option<Interval>) -> String {
    time.map_or("start=0 end=0".to_owned(), |time| format!("start={} end={}", time.start_ns, time.end_ns))
}

fn call(name: &std::ffi::CStr, arguments: Result<Vec<Argument>>, result: Option<u64>) -> String {
    let mut words = format!("op={}", name.to_string_lossy());
    for Argument { name, text, value, .. } in arguments.unwrap_or_default() {
        words += &format!(" {name}.text={}", text.replace(' ', "~"));
        words.extend(value.map(|value| format!(" {name}.value={value}")));
    }
    words + &result.map(|result| format!(" result={result}")).unwrap_or_default()
}

fn copy(it: MemoryCopy) -> String {
    let agents = format!("from={} to={}", it.source_agent.0, it.destination_agent.0);
    let places = format!("source={} destination={}", it.source_address, it.destination_address);
    format!("what={:?} {agents} {places} bytes={} {}", it.direction, it.bytes, times(it.time))
}

fn allocation(it: Allocation) -> String {
    let agent = it.agent.map_or(0, |agent| agent.0);
    format!("what={:?} agent={agent} address={} bytes={} {}", it.action, it.address, it.bytes, times(it.time))
}

fn scratch(it: Scratch) -> String {
    format!("what={:?} agent={} queue={} bytes={}", it.action, it.agent.0, it.queue.0, it.bytes)
}

fn start(it: RuntimeStart) -> String {
    format!("what={:?} version={} instance={}", it.library, it.version, it.instance)
}

fn on_event(event: Event) {
    let words = match event.payload {
        Payload::Call(it) => {
            let message = it.message().map(|text| format!(" message={}", text.to_string_lossy()));
            call(it.name(), it.arguments(1), it.result()) + &message.unwrap_or_default()
        }
        Payload::Copy(it) => copy(it),
        Payload::Allocation(it) => allocation(it),
        Payload::Scratch(it) => scratch(it),
        Payload::RuntimeStart(it) => start(it),
        Payload::Stream(it) => format!("what={:?} stream={} handle={}", it.action, it.id.0, it.handle),
        other => panic!("{other:?}"),
    };
    note(format!("callback phase={:?} {} {words}", event.phase, origin(event.thread, event.correlation)));
}

fn on_record(record: Record) {
    let (thread, ids, words) = match record {
        Record::Call(it) => {
            let call = call(it.name(), it.arguments(), it.result());
            (it.thread, it.correlation, format!("{call} {}", times(Some(it.time))))
        }
        Record::Copy(it) => (it.thread, it.correlation, copy(it.copy)),
        Record::Allocation(it) => (it.thread, it.correlation, allocation(it.allocation)),
        Record::Scratch(it) => {
            (it.thread, it.correlation, scratch(it.scratch) + " " + &times(it.scratch.time))
        }
        Record::RuntimeStart(it) => {
            (it.thread, it.correlation, format!("{} time={}", start(it.start), it.time_ns))
        }
        Record::Retirement(it) => return note(format!("record id={} time={}", it.internal, it.time_ns)),
        other => panic!("{other:?}"),
    };
    note(format!("record {} {words}", origin(thread, ids)));
}

impl Tool for Twin {
    const NAME: &std::ffi::CStr = c"twin";

    fn initialize(setup: &Setup) -> Result<Self> {
        let context = setup.context()?;
        let buffer =
            setup.buffer(context, BufferOptions::default(), |records| records.for_each(on_record))?;
        let (amd, hip) = (EventKind::Call(Api::HsaAmdExt), Api::HipRuntime);
        for refusal in [
            setup.trace_events_of(context, amd, &["hipMalloc"], on_event),
            setup.trace_records(context, RecordKind::CallWithArguments(Api::HsaCore), buffer),
            setup.supply_external_ids(context, &[EventKind::Stream], |_| None),
        ] {
            eprintln!("refused: {}", refusal.unwrap_err());
        }

        if std::env::var_os("TWIN_HIP").is_some() {
            setup.trace_events(context, EventKind::Stream, on_event)?;
            setup.trace_events(context, EventKind::Call(Api::MarkerCore), on_event)?;
            setup.trace_records_of(context, RecordKind::CallWithArguments(hip), &["hipSetDevice"], buffer)?;
        } else {
            for (events, records) in [
                (amd, RecordKind::Call(Api::HsaAmdExt)),
                (EventKind::Copy, RecordKind::Copy),
                (EventKind::Allocation, RecordKind::Allocation),
                (EventKind::Scratch, RecordKind::Scratch),
                (EventKind::RuntimeStart, RecordKind::RuntimeStart),
            ] {
                setup.trace_events(context, events, on_event)?;
                setup.trace_records(context, records, buffer)?;
            }
            setup.trace_records(context, RecordKind::Retirement, buffer)?;
            setup.supply_external_ids(context, &[amd, EventKind::Copy], |request| {
                Some(5_000_000 + request.internal)
            })?;
        }
        context.start()?;
        Ok(Self(buffer))
    }

    fn finalize(&self) -> Result<()> {
        self.0.flush()
    }
}

export_tool!(Twin);
