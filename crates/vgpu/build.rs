fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libwavetap_vgpu.so");
}
