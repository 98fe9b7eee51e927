fn main() {
    wavetap_link::name("librocm-dbgapi.so.0");
    let versions = [54, 56, 58, 62, 64, 67, 68, 70, 76, 77].map(|minor| format!("AMD_DBGAPI_0.{minor}"));
    wavetap_link::versions(&versions.each_ref().map(String::as_str));
}
