//! Kernels that are left out by name. Each symbol is matched once, as it is loaded.

use once_cell::race::OnceBox;
use regex::bytes::{Regex, RegexBuilder};
use wavetap_preload::map::HandleMap;
use wavetap_tool::{Error, Result};
use wavetap_trace::Kernel;
use wavetap_trace::selection::Selection;

struct Filter {
    include: Option<Regex>,
    exclude: Option<Regex>,
}

static FILTER: OnceBox<Filter> = OnceBox::new();
/// Whether each kernel is recorded, by its id.
static VERDICTS: HandleMap<bool> = HandleMap::new();

pub fn set_up(selection: &Selection) -> Result<()> {
    let compile = |pattern: &Option<String>| {
        let regex = pattern.as_ref().map(|pattern| RegexBuilder::new(pattern).unicode(false).build());
        regex.transpose().map_err(|cause| Error::tool(cause.to_string()))
    };
    let filter = Filter { include: compile(&selection.include)?, exclude: compile(&selection.exclude)? };
    if filter.include.is_some() || filter.exclude.is_some() {
        FILTER.get_or_init(|| Box::new(filter));
    }
    Ok(())
}

pub fn judge(kernel: &Kernel) {
    let Some(Filter { include, exclude }) = FILTER.get() else { return };
    let symbol = kernel.name.strip_suffix(b".kd").unwrap_or(&kernel.name);
    let demangled = wavetap_demangle::signature(symbol);
    let matches = |regex: &Regex| regex.is_match(demangled.as_ref().map_or(symbol, String::as_bytes));
    let kept = include.as_ref().is_none_or(matches) && !exclude.as_ref().is_some_and(matches);
    VERDICTS.get_or_insert(kernel.id, || if kept { &true } else { &false });
}

/// A kernel without a symbol matches no pattern.
#[inline(always)]
pub fn keeps(kernel: u64) -> bool {
    FILTER.get().is_none_or(|filter| VERDICTS.get(kernel).map_or(filter.include.is_none(), |kept| *kept))
}
