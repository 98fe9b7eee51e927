//! The short way through a pass that needs only whole registers and their signs, as nearly all do.

use std::mem::MaybeUninit;

use super::{
    evaluate::Shortcut,
    kernel::{Input, Output, ROOM, Room, USUAL_MODE},
    operands::{Change, Origin, Part, Target},
    pass::{FlagTarget, Pass, Word},
};
use crate::Select;
use crate::exec::{
    Row, Vreg, Wave,
    source::Source,
    step::{Flow, Step},
};

/// One register of a source. A constant is a scalar register whose every bit is changed.
#[derive(Clone, Copy)]
enum Feed {
    Vector(Vreg),
    Signed(Vreg, Change),
    Scalar(u8, Change),
}

impl Feed {
    fn new(word: Word) -> Option<Feed> {
        let change = Some(word.change.unwrap_or(Change::NONE)).filter(|change| change.part == Part::Whole)?;
        Some(match word.origin {
            Origin::Vector(register) if word.change.is_none() => Feed::Vector(register),
            Origin::Vector(register) => Feed::Signed(register, change),
            Origin::Uniform { source: Source::Register(number), shift: 0 } => Feed::Scalar(number, change),
            Origin::Uniform { source: Source::Pair(number), shift } => {
                Feed::Scalar(number + shift / 32, change)
            }
            Origin::Uniform { source: Source::Constant(bits), shift } => Feed::Scalar(
                0,
                Change { clear: u32::MAX, flip: change.signed((bits >> shift) as u32), ..change },
            ),
            Origin::Uniform { .. } => return None,
        })
    }

    #[inline(always)]
    fn read<'a>(&self, wave: &'a Wave, room: &'a mut MaybeUninit<Row>) -> &'a Row {
        match *self {
            Feed::Vector(register) => wave.row(register),
            Feed::Signed(register, change) => room.write(change.apply_signs(wave.row(register))),
            Feed::Scalar(number, change) => room.write(Row::splat(change.signed(wave.scalar(number)))),
        }
    }
}

pub(super) struct Simple {
    shortcut: Shortcut,
    /// Those that the kernel ignores are `v0`, which costs least.
    feeds: [[Feed; 2]; 3],
    /// Whether an operand has two registers.
    is_wide: bool,
    /// The scalar registers of the mask, if the kernel reads one.
    flags: u8,
    target: Vreg,
    flag_target: Option<FlagTarget>,
}

impl Simple {
    pub fn new(pass: &Pass, flag_target: Option<FlagTarget>) -> Option<Simple> {
        let target = pass.target.unwrap_or(Target::whole(Vreg::v(0)));
        if pass.shuffle.is_some() || target.select != Select::Dword {
            return None;
        }
        let mut feeds = [[Feed::Vector(Vreg::v(0)); 2]; 3];
        for (feed, word) in feeds.as_flattened_mut().iter_mut().zip(pass.sources.as_flattened()) {
            *feed = word.map_or(Some(*feed), Feed::new)?;
        }
        let flags = match pass.flags {
            None => 0,
            Some(Source::Pair(number)) => number,
            Some(_) => return None,
        };
        let kernel = pass.evaluation.kernel;
        let is_wide = kernel.sources.iter().chain([&kernel.result]).any(|shape| shape.dwords() == 2);
        Some(Simple {
            shortcut: pass.evaluation.shortcut()?,
            feeds,
            is_wide,
            flags,
            target: target.register,
            flag_target,
        })
    }

    /// `general` takes over in an unusual mode, and at a NaN.
    pub fn into_step(self, general: Step) -> Step {
        if self.is_wide { self.step::<true>(general) } else { self.step::<false>(general) }
    }

    fn step<const WIDE: bool>(self, general: Step) -> Step {
        Step::wide(
            #[inline(always)]
            move |wave, bus| if self.run::<WIDE>(wave) { Flow::Next } else { general.run(wave, bus) },
        )
    }

    /// Changes nothing if it returns `false`.
    #[inline(always)]
    fn run<const WIDE: bool>(&self, wave: &mut Wave) -> bool {
        if (wave.mode ^ USUAL_MODE) & self.shortcut.mode_bits != 0 {
            return false;
        }
        let (mut a, mut b, mut c, mut room) = (ROOM, ROOM, ROOM, ROOM);
        let rows = [
            self.source::<WIDE>(0, wave, &mut a),
            self.source::<WIDE>(1, wave, &mut b),
            self.source::<WIDE>(2, wave, &mut c),
        ];
        let input = Input { rows, flags: wave.scalar64(self.flags) };
        let Output { rows: [low, high], flags, has_nan: false } = (self.shortcut.rows)(&input, &mut room)
        else {
            return false;
        };
        if let Some(low) = low {
            wave.write(self.target, low);
        }
        if let (true, Some(high)) = (WIDE, high) {
            wave.write(self.target.plus(1), high);
        }
        if let Some(target) = self.flag_target {
            target.write(wave, flags, wave.exec());
        }
        true
    }

    #[inline(always)]
    fn source<'a, const WIDE: bool>(
        &self,
        index: usize,
        wave: &'a Wave,
        [first, second]: &'a mut Room,
    ) -> [&'a Row; 2] {
        let low = self.feeds[index][0].read(wave, first);
        [low, if WIDE { self.feeds[index][1].read(wave, second) } else { low }]
    }
}
