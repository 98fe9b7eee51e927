//! The APIs that may register, the libraries that they live in, and the ids of their instances.

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;

use regex::bytes::RegexBuilder;

pub const INSTANCES: u64 = 8;

/// Each API's name, and a pattern for its library's file name up to `.so`. Ids follow this order.
const APIS: [(&CStr, &str); 7] = [
    (c"hsa", "libhsa-runtime64"),
    (c"hip", "libamdhip64"),
    (c"roctx", "libroctx64|librocprofiler-sdk-roctx"),
    (c"hip_compiler", "libamdhip64"),
    (c"rccl", "librccl"),
    (c"rocdecode", "librocdecode"),
    (c"rocjpeg", "librocjpeg"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Api(usize);

impl Api {
    pub const COUNT: usize = APIS.len();

    pub fn named(name: &CStr) -> Option<Self> {
        APIS.iter().position(|&(known, _)| known == name).map(Self)
    }

    pub fn name(self) -> &'static CStr {
        APIS[self.0].0
    }

    /// Below [`Self::COUNT`].
    pub fn index(self) -> usize {
        self.0
    }

    /// The low three bits are the instance, and those above them the API.
    pub fn id(self, instance: u64) -> u64 {
        self.0 as u64 * INSTANCES + instance
    }

    /// Whether `file_name` is that of this API's library, in any version. HIP's may end in a commit.
    pub fn lives_in(self, file_name: &OsStr) -> bool {
        let pattern = format!(r"^({})\.so((\.[0-9]+)+(-[0-9a-f]+)?)?$", APIS[self.0].1);
        RegexBuilder::new(&pattern)
            .unicode(false)
            .build()
            .is_ok_and(|name| name.is_match(file_name.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(api: &CStr, file_name: &str) -> bool {
        Api::named(api).unwrap().lives_in(file_name.as_ref())
    }

    #[test]
    fn a_library_is_known_in_every_version() {
        for (api, file_name) in [
            (c"hsa", "libhsa-runtime64.so.1"),
            (c"hsa", "libhsa-runtime64.so.1.18.70204"),
            (c"hip", "libamdhip64.so"),
            (c"hip", "libamdhip64.so.10"),
            (c"hip_compiler", "libamdhip64.so.6.3.42134-9a63ab0"),
            (c"roctx", "libroctx64.so.4"),
            (c"roctx", "librocprofiler-sdk-roctx.so.1"),
            (c"rccl", "librccl.so.1.0"),
            (c"rocdecode", "librocdecode.so.1"),
            (c"rocjpeg", "librocjpeg.so.0"),
        ] {
            assert!(accepts(api, file_name), "{file_name}");
        }
    }

    #[test]
    fn a_look_alike_is_not_the_library() {
        for file_name in [
            "evil-libamdhip64.so.6",
            "libamdhip64.so.6.evil",
            "libamdhip64.so.6-evil",
            "libamdhip64.so.6\n",
            "libamdhip64Xso.6",
            "libamdhip64.so.",
            "libamdhip64-evil.so",
            "libhsa-runtime64.so.1",
            "",
        ] {
            assert!(!accepts(c"hip", file_name), "{file_name}");
        }
        assert!(!accepts(c"roctx", "libroctx64-evil.so.4"));
        assert!(!accepts(c"roctx", "evil-librocprofiler-sdk-roctx.so.1"));
    }
}
