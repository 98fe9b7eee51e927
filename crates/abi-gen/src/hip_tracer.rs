//! The ids and argument offsets of HIP's tracer callback, which differ from those of its dispatch tables.

use crate::declaration::number;
use crate::emit;
use crate::model::Description;

/// The tables whose calls may have a tracer id.
const TABLES: [&str; 2] = ["hip_runtime", "hip_compiler"];

pub(crate) struct TracerCall {
    name: String,
    table: &'static str,
    slot: usize,
    /// For HIP 5, 6 and 7.
    offsets: [Vec<usize>; 3],
}

impl Description {
    /// Reads one line of `hip_tracer_ids`. An unused id is `None`.
    pub(crate) fn tracer_call(&self, line: &str) -> Result<Option<TracerCall>, String> {
        let mut words = line.split_whitespace();
        let Some(head) = words.next().filter(|&head| head != "-") else { return Ok(None) };
        let (name, in_table) = head.split_once('=').unwrap_or((head, head));
        let place = TABLES.into_iter().find_map(|table| {
            let calls = &self.known_table(table).ok()?.calls;
            Some((table, calls.iter().position(|call| call.signature.name == in_table)?))
        });
        let (table, slot) = place.ok_or(format!("`{in_table}` is in none of HIP's tables"))?;

        let (mut lists, mut release) = ([None, None, Some(Vec::new())], 2);
        for word in words {
            match word {
                "5:" => release = 0,
                "6:" => release = 1,
                _ => lists[release].get_or_insert_default().push(number(word)?),
            }
        }
        let newest = lists[2].clone().unwrap_or_default();
        let offsets = lists.map(|list| list.unwrap_or_else(|| newest.clone()));
        let count = self.table(table).calls[slot].signature.parameters.len();
        if offsets.iter().any(|list| list.len() != count) {
            return Err(format!("`{name}` has {count} arguments, so it needs {count} offsets"));
        }
        Ok(Some(TracerCall { name: name.to_owned(), table, slot, offsets }))
    }
}

/// The statics of `wavetap_abi::hip_tracer`.
pub(crate) fn statics(description: &Description) -> String {
    let mut out = String::from("static BY_ID: &[Option<TracerCall>] = &[None,\n");
    for (id, call) in (1..).zip(&description.hip_tracer_calls) {
        let Some(TracerCall { name, table, slot, offsets: [five, six, seven] }) = call else {
            emit!(out, "None,");
            continue;
        };
        emit!(out, "Some(TracerCall {{ id: {id}, name: c\"{name}\", compiler: {},", *table == TABLES[1]);
        emit!(out, "operation: {slot}, offsets: [&{five:?}, &{six:?}, &{seven:?}] }}),");
    }
    emit!(out, "];");
    for table in description.tables.iter().filter(|table| TABLES.contains(&table.name.as_str())) {
        let id_of = |slot: usize| {
            let is_it = |call: &TracerCall| call.table == table.name && call.slot == slot;
            let position =
                description.hip_tracer_calls.iter().position(|call| call.as_ref().is_some_and(is_it));
            position.map(|position| position + 1)
        };
        // HIP reports a call's variant for per-thread default streams as the call itself.
        let reported_as = |slot: usize| {
            let signature = &table.calls[slot].signature;
            let Some(plain) = signature.name.strip_suffix("_spt") else { return Some(slot) };
            table.calls.iter().position(|call| {
                call.signature.name == plain && call.signature.parameters.len() == signature.parameters.len()
            })
        };
        let ids: Vec<_> =
            (0..table.calls.len()).map(|slot| reported_as(slot).and_then(id_of).unwrap_or(0)).collect();
        emit!(out, "static {}_IDS: &[u16] = &{ids:?};", table.name.to_uppercase());
    }
    out
}
