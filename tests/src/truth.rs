//! The device's log of what it really did.

use std::str::FromStr;

const CSV_HEADER: &str =
    "kind,pid,gpu,queue,index,header,signal,detail,start_ns,end_ns,start_tick,end_tick,instructions,name";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Dispatch,
    BarrierAnd,
    BarrierOr,
    BarrierValue,
    Vendor,
    Copy,
}

/// One AQL packet or one copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TruthRow {
    pub kind: Kind,
    pub pid: u32,
    pub gpu: u32,
    pub queue: u64,
    pub index: u64,
    /// Only wavetap's virtual GPU logs it.
    pub header: Option<u16>,
    pub signal: u64,
    /// The kernel object, or the bytes copied.
    pub detail: u64,
    pub start_ns: u64,
    pub end_ns: u64,
    pub start_tick: u64,
    pub end_tick: u64,
    /// Wave instructions. Only wavetap's virtual GPU logs them.
    pub instructions: Option<u64>,
    pub name: String,
}

impl TruthRow {
    /// Parses the virtual GPU's CSV file.
    pub fn parse_csv(text: &str) -> Vec<Self> {
        let mut lines = text.lines();
        assert_eq!(lines.next().unwrap_or(CSV_HEADER), CSV_HEADER, "the truth log's header");
        let row = |line: &str| {
            let mut fields = line.splitn(14, ',');
            Self::from_fields(&mut fields, true, 10)
        };
        lines.map(|line| row(line).unwrap_or_else(|| panic!("bad truth row: {line}"))).collect()
    }

    /// Parses a `VKFD_LOG`: spaces between fields, no packet header, detail and signal in hex.
    pub(crate) fn parse_vkfd(text: &str) -> Vec<Self> {
        let row = |line: &str| Self::from_fields(&mut line.split(' '), false, 16);
        text.lines().map(|line| row(line).unwrap_or_else(|| panic!("bad truth row: {line}"))).collect()
    }

    fn from_fields<'a>(fields: &mut impl Iterator<Item = &'a str>, is_csv: bool, radix: u32) -> Option<Self> {
        fn number<T: FromStr>(field: Option<&str>) -> Option<T> {
            field?.parse().ok()
        }
        let address = |field: Option<&str>| u64::from_str_radix(field?.trim_start_matches("0x"), radix).ok();
        let kind = match fields.next()? {
            "dispatch" => Kind::Dispatch,
            "barrier_and" => Kind::BarrierAnd,
            "barrier_or" => Kind::BarrierOr,
            "barrier_value" => Kind::BarrierValue,
            "vendor" => Kind::Vendor,
            "copy" | "sdma_copy" => Kind::Copy,
            _ => return None,
        };
        let (pid, gpu) = (number(fields.next())?, number(fields.next())?);
        let (queue, index) = (number(fields.next())?, number(fields.next())?);
        let header = if is_csv { Some(number(fields.next())?) } else { None };
        let (first, second) = (address(fields.next())?, address(fields.next())?);
        let (signal, detail) = if is_csv { (first, second) } else { (second, first) };
        Some(Self {
            kind,
            pid,
            gpu,
            queue,
            index,
            header,
            signal,
            detail,
            start_ns: number(fields.next())?,
            end_ns: number(fields.next())?,
            start_tick: number(fields.next())?,
            end_tick: number(fields.next())?,
            instructions: if is_csv { Some(number(fields.next())?) } else { None },
            name: fields.next()?.to_owned(),
        })
    }
}
