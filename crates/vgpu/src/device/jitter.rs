//! Seeded delays before a queue starts a piece of work, and before it tells of its end.

use wavetap_vgpu_settings::Settings;

use crate::random;

#[derive(Clone, Copy, Debug)]
pub struct Jitter {
    most_ns: u64,
    seed: u64,
    queue: u64,
}

impl Jitter {
    pub fn new(settings: &Settings, queue: u64) -> Self {
        Self { most_ns: settings.jitter_ns, seed: settings.seed, queue }
    }

    pub fn is_on(self) -> bool {
        self.most_ns != 0
    }

    pub fn before_start(self, index: u64) -> u64 {
        self.draw(1, index)
    }

    pub fn after_end(self, index: u64) -> u64 {
        self.draw(2, index)
    }

    fn draw(self, purpose: u64, index: u64) -> u64 {
        if self.is_on() {
            random::below(self.most_ns, self.seed, [purpose << 56 | self.queue, index])
        } else {
            0
        }
    }
}
