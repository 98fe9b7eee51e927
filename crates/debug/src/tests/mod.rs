//! What a real driver can't be made to do on cue. `tests/system/debug` has the rest.

mod fake;

use fake::{Fake, LINKS, QUEUES, R_DEBUG, gpu};

use crate::driver::{Raised, RuntimeInfo, raised};
use crate::gfx90a::control::{WATCH, word};
use crate::*;

const PAGE_FAULT: u32 = 1 << 28;

fn events(process: &mut Process<Fake>) -> Vec<Event> {
    let mut all = Vec::new();
    while let Some((id, event)) = process.next_event().unwrap() {
        process.event_processed(id).unwrap();
        all.push(event);
    }
    all
}

#[test]
fn a_queue_that_vanishes_before_its_resume_goes_with_its_waves() {
    let fake = Fake::with_queues(2);
    let mut process = fake.attach();
    process.set_forward_progress(false).unwrap();
    let (queues, waves) = (process.queues().unwrap(), process.waves().unwrap());
    fake.world().queues.remove(&0);
    process.set_forward_progress(true).unwrap();
    assert!(process.queue(queues[0]).is_err() && process.wave(waves[0]).is_err());
    assert!(process.queue(queues[1]).is_ok() && process.wave(waves[1]).is_ok());
}

#[test]
fn watchpoint_sharing_is_the_weakest_of_the_gpus_in_any_order() {
    use WatchSharing::*;
    let kinds = [Unsupported, Shared, Unshared];
    for (first, second) in (0..9).map(|pair| (pair / 3, pair % 3)) {
        let fake = Fake::before_runtime();
        let device = |(id, kind): (u32, usize)| {
            let mut device = gpu(id);
            device.capability &= !(u32::from(kinds[kind] == Unsupported) << 7);
            device.debug_properties |= u32::from(kinds[kind] == Unshared) << 11;
            device
        };
        fake.world().devices = [(1, first), (2, second)].map(device).into();
        assert_eq!(fake.attach().watchpoint_sharing(), kinds[first.min(second)]);
    }
}

#[test]
fn after_a_detach_with_several_watchpoints_nothing_traps_on_one() {
    let fake = Fake::with_queues(1);
    let mut process = fake.attach();
    for address in [0x1000, 0x2000, 0x3000] {
        process.set_watchpoint(address, 4, WatchKind::All).unwrap();
    }
    let state =
        |world: &fake::World| (world.watches.len(), world.watches_in_new_waves, world.wave(0).has(WATCH));
    assert_eq!(state(&fake.world()), (3, true, true));
    process.detach().unwrap();
    assert_eq!(state(&fake.world()), (0, false, false));
    assert_eq!(fake.world().wave(0).pair(word::WAVE_ID), 0);
}

#[test]
fn any_number_of_queues_is_listed_once_each_and_a_reused_driver_id_is_a_new_queue() {
    let fake = Fake::with_queues(40);
    let mut process = fake.attach();
    let first = process.queues().unwrap();
    assert_eq!((first.len(), process.waves().unwrap().len()), (40, 40));
    // The first answer is too short, and only it says that queue 3 is new.
    (40..90).chain([3]).for_each(|id| fake.world().add_queue(id, raised::NEW_QUEUE));
    let second = process.queues().unwrap();
    assert_eq!(second.len(), 90);
    assert_eq!(first.iter().filter(|id| !second.contains(id)).collect::<Vec<_>>(), [&first[3]]);
}

/// A whole session, in which only the answers that stand for an exit are let pass.
fn session(fake: &Fake) {
    let pass = |result: Result<()>| match result {
        Ok(()) | Err(Error::Unknown(Object::Wave)) => {}
        Err(error) => panic!("{error}"),
    };
    let mut process = fake.attach();
    process.set_precise_memory(true).unwrap();
    let early = process.set_watchpoint(0x1000, 4, WatchKind::All).unwrap();
    fake.world().set_runtime(RuntimeInfo::ENABLED);
    events(&mut process);
    fake.world().add_queue(0, raised::NEW_QUEUE);
    process.set_watchpoint(0x2000, 4, WatchKind::All).unwrap();
    process.set_wave_creation(false).unwrap();
    for wave in process.waves().unwrap() {
        pass(process.stop(wave));
        events(&mut process);
        pass(process.set_register(wave, Register::Scalar(0), 1));
        pass(process.resume(wave));
    }
    process.remove_watchpoint(early).unwrap();
    process.set_wave_creation(true).unwrap();
    process.code_objects().unwrap();
    fake.world().set_runtime(RuntimeInfo::DISABLED);
    events(&mut process);
    if process.has_exited() {
        assert!(process.waves().unwrap().is_empty() && process.agents().unwrap().is_empty());
    }
    process.detach().unwrap();
    assert_eq!(fake.world().host_breakpoint, None);
}

#[test]
fn an_exit_at_any_call_to_the_driver_is_no_error() {
    let whole = Fake::before_runtime();
    session(&whole);
    let calls = whole.world().calls.len();
    assert!(calls > 50 && whole.world().passed == [Raised::RUNTIME; 2]);
    for count in 0..calls {
        let fake = Fake::before_runtime();
        fake.world().calls_left = Some(count);
        session(&fake);
    }
}

#[test]
fn a_watchpoint_with_no_slot_on_one_gpu_changes_nothing() {
    let fake = Fake::with_queues(1);
    fake.world().devices.push(gpu(2));
    fake.world().slots_per_gpu.insert(2, 0);
    let mut process = fake.attach();
    assert!(matches!(process.set_watchpoint(0x1000, 4, WatchKind::All), Err(Error::NoWatchpointSlot)));
    let world = fake.world();
    assert!(world.watches.is_empty() && !world.watches_in_new_waves && !world.wave(0).has(WATCH));
}

#[test]
fn settings_made_before_the_runtime_apply_when_it_comes() {
    let fake = Fake::before_runtime();
    let mut process = fake.attach();
    process.set_wave_creation(false).unwrap();
    process.set_precise_memory(true).unwrap();
    process.set_watchpoint(0x1000, 4, WatchKind::Load).unwrap();
    assert_eq!(fake.world().calls, ["enable", "devices", "queues"]);
    fake.world().set_runtime(RuntimeInfo::ENABLED);
    events(&mut process);
    let world = fake.world();
    assert!(world.halts_new_waves && world.watches_in_new_waves && world.calls.contains(&"set_precision"));
    assert_eq!(world.watches, [(1, 0)]);
}

#[test]
fn runtime_versions_8_to_11_are_debugged_and_others_get_a_reason() {
    for version in 7..=12 {
        let fake = Fake::with_queues(1);
        fake.world().put(R_DEBUG, &[version]);
        let mut process = fake.attach();
        let is_known = (8..=11).contains(&version);
        let state = if is_known { RuntimeState::Loaded } else { RuntimeState::Restricted };
        assert_eq!(events(&mut process), [Event::Runtime(state)]);
        assert_eq!(process.queues().unwrap().len(), usize::from(is_known));
        assert_eq!(
            fake.world().warnings.concat().contains(&format!("version {version}, not 8 to 11")),
            !is_known
        );
    }
}

#[test]
fn the_runtime_waits_until_its_event_is_processed_or_the_debugger_leaves() {
    // The event is left in the driver, reported, or processed.
    for progress in 0..3 {
        let fake = Fake::before_runtime();
        let mut process = fake.attach();
        fake.world().set_runtime(RuntimeInfo::ENABLED);
        let event = (progress > 0).then(|| process.next_event().unwrap().unwrap().0);
        assert_eq!(fake.world().passed, []);
        if let (2, Some(event)) = (progress, event) {
            process.event_processed(event).unwrap();
            assert_eq!(fake.world().passed, [Raised::RUNTIME]);
        }
        process.detach().unwrap();
        assert_eq!(fake.world().passed, [Raised::RUNTIME]);
    }
}

#[test]
fn a_failed_attach_leaves_nothing_behind_even_if_its_clean_up_fails() {
    let fake = Fake::with_queues(1);
    fake.world().failing = vec!["devices", "subscribe"];
    assert!(matches!(fake.try_attach(), Err(Error::System { action: "devices", .. })));
    assert!(!fake.world().is_enabled);
    fake.world().failing.clear();
    assert_eq!(fake.attach().waves().unwrap().len(), 1);
}

#[test]
fn a_refused_attach_leaves_the_other_debugger_alone() {
    let fake = Fake::with_queues(1);
    let _first = fake.attach();
    assert!(matches!(fake.try_attach(), Err(Error::AlreadyDebugged)));
    assert!(fake.world().is_enabled);
}

#[test]
fn a_detach_goes_on_after_a_step_of_it_fails() {
    let fake = Fake::with_queues(1);
    let mut process = fake.attach();
    process.set_watchpoint(0x1000, 4, WatchKind::All).unwrap();
    let wave = process.waves().unwrap()[0];
    process.stop(wave).unwrap();
    fake.world().failing = vec!["clear_watch"];
    assert!(matches!(process.detach(), Err(Error::System { action: "clear_watch", .. })));
    let world = fake.world();
    assert!(!world.is_enabled && !world.wave(0).is_stopped() && world.host_breakpoint.is_none());
}

#[test]
fn a_cyclic_or_broken_list_of_code_objects_gives_a_warning() {
    const NAME: u32 = 0x2000;
    const ENDLESS_NAME: u32 = 0x10000;
    const NOWHERE: u32 = 0x7fff_0000;
    let first = LINKS as u32;
    let cases = [
        (NAME, first, 2, "circle"),
        (NAME, NOWHERE, 2, "broken"),
        (NOWHERE, 0, 1, "broken"),
        (ENDLESS_NAME, 0, 1, "no end"),
    ];
    for (name, next, count, warning) in cases {
        let fake = Fake::with_queues(0);
        let mut world = fake.world();
        world.put(R_DEBUG + 8, &[first]);
        world.put(NAME.into(), &[b'a'.into()]);
        world.memory[ENDLESS_NAME as usize..].fill(b'x');
        world.put(LINKS, &[1, 0, NAME, 0, 0, 0, first + 64]);
        world.put(LINKS + 64, &[2, 0, name, 0, 0, 0, next]);
        drop(world);
        assert_eq!(fake.attach().code_objects().unwrap().len(), count);
        assert!(fake.world().warnings[0].contains(warning), "{:?}", fake.world().warnings);
    }
}

#[test]
fn a_memory_violation_is_held_only_while_a_stopped_wave_accounts_for_it() {
    let violation = Raised { mask: raised::DEVICE_MEMORY_VIOLATION, gpu_id: 1, queue_id: Raised::NOBODY };
    let fake = Fake::with_queues(1);
    let mut process = fake.attach();
    fake.world().raised.push_back(violation);
    events(&mut process);
    assert_eq!(std::mem::take(&mut fake.world().passed), [violation]);

    let wave = process.waves().unwrap()[0];
    fake.world().trap(0, PAGE_FAULT);
    fake.world().raised.push_back(violation);
    assert_eq!(events(&mut process), [Event::WaveStop(wave)]);
    assert_eq!(fake.world().passed, []);
    process.resume_with(wave, false, process.stop_reasons(wave).unwrap().faults()).unwrap();
    assert_eq!(fake.world().passed, [Raised { mask: violation.mask | 1 << 4, gpu_id: 1, queue_id: 0 }]);
    assert!(fake.world().wave(0).is_halted());
}

#[test]
fn an_unsupported_gpu_is_listed_and_its_queues_are_not() {
    let fake = Fake::with_queues(1);
    fake.world().devices[0].gfx_target_version = 110000;
    let mut process = fake.attach();
    let agents = process.agents().unwrap();
    assert!(!process.agent(agents[0]).unwrap().is_supported() && process.queues().unwrap().is_empty());
    assert_eq!((process.watchpoint_count(), process.supports_precise_memory()), (0, false));
    // Its faults still reach the runtime.
    fake.world().trap(0, PAGE_FAULT);
    assert_eq!(events(&mut process), [Event::Runtime(RuntimeState::Loaded)]);
    assert_eq!(fake.world().passed, [Raised { mask: 2, gpu_id: 1, queue_id: 0 }]);
}

#[test]
fn with_wave_creation_stopped_a_queue_of_stopped_waves_needs_no_driver() {
    let fake = Fake::with_queues(1);
    let mut process = fake.attach();
    process.set_wave_creation(false).unwrap();
    let wave = process.waves().unwrap()[0];
    process.stop(wave).unwrap();
    fake.world().calls.clear();
    process.set_register(wave, Register::Scalar(1), 7).unwrap();
    assert_eq!(process.register(wave, Register::Scalar(1)).unwrap(), 7);
    assert!(fake.world().calls.iter().all(|call| ["read", "write"].contains(call)));
    events(&mut process);
    process.resume(wave).unwrap();
    assert_eq!(fake.world().suspended, []);
}

#[test]
fn a_step_that_a_suspension_cut_short_is_taken_again() {
    let fake = Fake::with_queues(1);
    fake.world().put(fake::CODE, &[0xbf80_0000]);
    let mut process = fake.attach();
    let wave = process.waves().unwrap()[0];
    process.stop(wave).unwrap();
    events(&mut process);
    process.step(wave).unwrap();
    fake.world().trap(0, 0);
    assert_eq!(events(&mut process), []);
    assert!(!fake.world().wave(0).is_stopped());
    fake.world().change_wave(0, |control| control.set_pc(fake::CODE + 4));
    fake.world().trap(0, 0);
    assert_eq!(events(&mut process), [Event::WaveStop(wave)]);
    assert_eq!(process.stop_reasons(wave).unwrap(), StopReasons::SINGLE_STEP);
}

#[test]
fn a_corrupt_save_area_is_an_error_and_its_queue_runs_on() {
    for (offset, value) in
        [(0, 0x104), (4, u32::MAX), (8, u32::MAX), (12, u32::MAX), (0x108, 0x8000_003f), (0x10c, 1 << 30)]
    {
        let fake = Fake::with_queues(1);
        let mut process = fake.attach();
        fake.world().put(QUEUES + offset, &[value]);
        assert!(matches!(process.waves(), Err(Error::Corrupt(_))), "at {offset}");
        assert_eq!(fake.world().suspended, []);
    }
}

#[test]
fn a_wave_whose_launch_set_nothing_up_has_no_dispatch_for_any_later_debugger_either() {
    let fake = Fake::with_queues(1);
    fake.world().devices[0].debug_properties &= !(1 << 10);
    fake.world().change_wave(0, |control| control.0[word::TTMP..].fill(u32::MAX));
    for ttmp_setup in [0, 1] {
        fake.world().runtime.ttmp_setup = ttmp_setup;
        let mut process = fake.attach();
        let id = process.waves().unwrap()[0];
        let wave = process.wave(id).unwrap();
        assert_eq!((wave.dispatch, wave.coordinates, wave.place_in_group), (None, None, None));
        process.stop(id).unwrap();
        assert_eq!(process.register(id, Register::Pc).unwrap(), fake::CODE);
    }
    let mut process = fake.attach();
    fake.world().add_queue(1, raised::NEW_QUEUE);
    let later = process.waves().unwrap()[1];
    assert!(process.wave(later).unwrap().dispatch.is_some());
}

#[test]
fn only_a_queue_whose_exception_came_to_this_debugger_has_raised() {
    let fake = Fake::with_queues(2);
    fake.world().trap(0, PAGE_FAULT);
    fake.world().raised.clear();
    let mut process = fake.attach();
    fake.world().trap(1, PAGE_FAULT);
    events(&mut process);
    let queues = process.queues().unwrap();
    assert_eq!([0, 1].map(|index| process.queue(queues[index]).unwrap().has_raised), [false, true]);
}

#[test]
fn a_wave_that_is_left_stopped_waits_for_the_next_debugger() {
    let fake = Fake::with_queues(2);
    let mut process = fake.attach();
    let waves = process.waves().unwrap();
    waves.iter().for_each(|&wave| process.stop(wave).unwrap());
    process.leave_stopped(waves[0]).unwrap();
    process.detach().unwrap();
    assert_eq!([0, 1].map(|queue| fake.world().wave(queue).is_stopped()), [true, false]);
    fake.attach().detach().unwrap();
    assert!(!fake.world().wave(0).is_stopped());
}
