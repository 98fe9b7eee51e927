//! Which GPUs each runtime has, and in which order.
//!
//! ROCr and HIP read their lists by different rules. Each function here gives places in the
//! `unique_ids` that it is passed, in the order in which the runtime numbers its GPUs.

use std::path::Path;

use wavetap_preload::env::OfRuntime;
use wavetap_preload::library::Library;

/// The bits of `rocprofiler_agent_runtime_visiblity_t`. The libraries above HIP see what it sees.
pub(super) const HSA: u32 = 0b0001;
pub(super) const ALL: u32 = 0b1111;

/// Among the GPUs that the process may open, whether ROCr knows their kind or not.
pub(super) fn of_rocr(unique_ids: &[u64]) -> Vec<usize> {
    let list = OfRuntime::RocrVisibleDevices.value();
    list.map_or_else(|| (0..unique_ids.len()).collect(), |list| by_rocrs_rules(unique_ids, &list))
}

/// The list that HIP obeys. An empty one leaves it no GPU, but HIP 5 takes that for none.
/// This asks the loader, so hold no lock.
pub(super) fn hips_list() -> Option<String> {
    let counts = |list: &String| !list.is_empty() || Library::loaded(Path::new("libamdhip64.so.5")).is_none();
    [OfRuntime::HipVisibleDevices, OfRuntime::CudaVisibleDevices]
        .into_iter()
        .filter_map(OfRuntime::value)
        .find(counts)
}

/// Among ROCr's GPUs.
pub(super) fn of_hip(unique_ids: &[u64], list: Option<&str>) -> Vec<usize> {
    list.map_or_else(|| (0..unique_ids.len()).collect(), |list| by_hips_rules(unique_ids, list))
}

fn uuid(unique_id: u64) -> String {
    if unique_id == 0 { "GPU-XX".to_owned() } else { format!("GPU-{unique_id:016x}") }
}

/// An entry is a number as C writes it, or the start of one GPU's UUID, in either case. A bad or
/// repeated entry ends the list.
fn by_rocrs_rules(unique_ids: &[u64], list: &str) -> Vec<usize> {
    let named = |entry: &str| {
        let entry = entry.trim_ascii().to_ascii_uppercase();
        if !entry.starts_with("GPU-") {
            return c_number(&entry).filter(|&gpu| gpu < unique_ids.len());
        }
        let fits =
            |&id: &u64| id != 0 && entry != "GPU-" && uuid(id).to_ascii_uppercase().starts_with(&entry);
        unique_ids.iter().position(fits).filter(|&first| !unique_ids[first + 1..].iter().any(fits))
    };
    let mut gpus = Vec::new();
    for gpu in list.split(',').map_while(named) {
        if gpus.contains(&gpu) {
            break;
        }
        gpus.push(gpu);
    }
    gpus
}

/// Decimal, octal or hexadecimal, in capitals. `None` also if it is below zero.
fn c_number(text: &str) -> Option<usize> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match digits.strip_prefix("0X") {
        Some(rest) => (rest, 16),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let number = usize::from_str_radix(digits, radix).ok()?;
    (!digits.starts_with('+') && (number == 0 || !text.starts_with('-'))).then_some(number)
}

/// An entry is a plain decimal number, or the start of a UUID as ROCr prints it, where the first
/// match wins. A bad entry ends the list, and a repeated one is passed over.
fn by_hips_rules(unique_ids: &[u64], list: &str) -> Vec<usize> {
    let named = |entry: &str| match entry.starts_with("GPU-") {
        true => unique_ids.iter().position(|&id| uuid(id).starts_with(entry)),
        false => (0..unique_ids.len()).find(|gpu| gpu.to_string() == entry),
    };
    let mut gpus = Vec::new();
    for gpu in list.split(',').map_while(named) {
        if !gpus.contains(&gpu) {
            gpus.push(gpu);
        }
    }
    gpus
}
