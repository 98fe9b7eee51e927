fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libwavetap_capture.so");
    // The SDK is installed in the same folder.
    println!("cargo::rustc-cdylib-link-arg=-Wl,--enable-new-dtags,-rpath,$ORIGIN");
    println!("cargo::rerun-if-changed=build.rs");
}
