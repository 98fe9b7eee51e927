//! Reads a lane trace back.

use std::collections::BTreeMap;

use crate::WaveName;

/// An instruction's line.
#[derive(Clone, Copy, Debug)]
pub struct Line<'t> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'t str,
    /// Its function and offset.
    pub place: &'t str,
    pub instruction: &'t str,
    values: &'t str,
    pub source: Option<&'t str>,
}

impl<'t> Line<'t> {
    fn parse(number: usize, text: &'t str, source: Option<&'t str>) -> Option<Self> {
        let (place, rest) = text.split_once(": ")?;
        place.rsplit_once('+')?.1.parse::<u64>().ok()?;
        let (instruction, values) = rest.split_once(": ").unwrap_or((rest, ""));
        let line = Self { number, text, place, instruction: instruction.trim(), values, source };
        let is_whole = values.is_empty() || values.split(',').all(|field| value(field).is_some());
        is_whole.then_some(line)
    }

    /// Each register with its value.
    pub fn values(&self) -> impl Iterator<Item = (&'t str, u64)> + use<'t> {
        self.values.split(',').filter_map(value)
    }
}

fn value(field: &str) -> Option<(&str, u64)> {
    let (name, digits) = field.trim().split_once("=0x")?;
    Some((name, u64::from_str_radix(digits, 16).ok()?))
}

/// The number of a wave's queue, and its name.
pub type Key = (u32, WaveName);

/// Each wave's lines, in the order in which it ran them.
#[derive(Debug)]
pub struct Trace<'t>(pub(super) BTreeMap<Key, Vec<Line<'t>>>);

impl<'t> Trace<'t> {
    /// Lines that no `# wave` line comes before are those of one wave. The error names the line.
    pub fn parse(text: &'t str) -> Result<Self, String> {
        let (mut waves, mut key, mut source) =
            (BTreeMap::<Key, Vec<_>>::new(), (1, WaveName::default()), None);
        let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
        for (number, line) in (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty()) {
            let refuse = |form: &str| {
                let shown: String = line.chars().take(80).collect();
                format!("line {number} is not of the form `{form}`: {}", shown.escape_debug())
            };
            let Some(comment) = line.strip_prefix('#') else {
                let line = Line::parse(number, line, source);
                waves
                    .entry(key)
                    .or_default()
                    .push(line.ok_or_else(|| refuse("FUNCTION+OFFSET: INSTRUCTION: REGISTER=0xHEX, …"))?);
                continue;
            };
            match comment.trim_start().split_once(char::is_whitespace).map(|(kind, rest)| (kind, rest.trim()))
            {
                Some(("wave", name)) => {
                    key.1 = wave_name(name).ok_or_else(|| refuse("# wave dispatch=N group=X,Y,Z wave=N"))?;
                    source = None;
                }
                Some(("queue", queue)) => key.0 = queue.parse().map_err(|_| refuse("# queue N"))?,
                Some(("source", place)) => source = Some(place),
                _ => {}
            }
        }
        Ok(Self(waves))
    }
}

fn wave_name(text: &str) -> Option<WaveName> {
    let field = |name| text.split_whitespace().find_map(|field| field.strip_prefix(name));
    let group: Option<Vec<_>> = field("group=")?.rsplit(',').map(|number| number.parse().ok()).collect();
    Some(WaveName {
        dispatch: field("dispatch=")?.parse().ok()?,
        group_reversed: group?.try_into().ok()?,
        place: field("wave=")?.parse().ok()?,
    })
}
