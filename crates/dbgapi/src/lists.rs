//! The lists of a process's objects.

use wavetap_abi::dbgapi::*;
use wavetap_debug::Object;

use crate::client::Client;
use crate::ffi::{List, Out};
use crate::library::{Process, call, with_processes};
use crate::status::{OrStatus, Result, Status};

fn list(
    client: Client,
    (id, object): (u64, Object),
    place: Result<List>,
    changed: Option<Out<amd_dbgapi_changed_t>>,
    ids_of: impl Fn(&mut Process) -> wavetap_debug::Result<Vec<u64>>,
) -> Result {
    with_processes(|all| {
        let (mut chosen, place) = (all.matching(id)?, place?);
        let lists = chosen.iter_mut().map(|attached| ids_of(&mut attached.process).or_status());
        let lists = lists.collect::<Result<Vec<_>>>()?;
        let Some(changed) = changed else { return place.give(client, lists.concat()) };
        if chosen
            .iter()
            .zip(&lists)
            .all(|(attached, ids)| attached.listed.get(&object).unwrap_or(&Vec::new()) == ids)
        {
            place.give_null();
            changed.set(AMD_DBGAPI_CHANGED_NO);
            return Ok(());
        }
        place.give(client, lists.concat())?;
        changed.set(AMD_DBGAPI_CHANGED_YES);
        for (attached, ids) in chosen.into_iter().zip(lists) {
            attached.listed.insert(object, ids);
        }
        Ok(())
    })
}

macro_rules! lists {
    ($($name:ident $object:ident $method:ident),+) => {$(
        pub extern "C" fn $name(
            id: u64,
            count: Option<Out<usize>>,
            ids: Option<Out<*mut u64>>,
            changed: Option<Out<amd_dbgapi_changed_t>>,
        ) -> Status {
            let ids_of = |process: &mut Process| Ok(process.$method()?.iter().map(|id| id.0).collect());
            call(|client| list(client, (id, Object::$object), List::new(count, ids), changed, ids_of))
        }
    )+};
}

lists!(
    process_code_object_list CodeObject code_objects,
    process_agent_list Agent agents,
    process_queue_list Queue queues,
    process_dispatch_list Dispatch dispatches,
    process_workgroup_list Workgroup workgroups,
    process_wave_list Wave waves
);
