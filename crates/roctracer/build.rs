fn main() {
    wavetap_link::name("libroctracer64.so.4");
    wavetap_link::needs("librocprofiler-sdk.so.1");
    wavetap_link::versions(&["ROCTRACER_4.0", "ROCTRACER_4.1"]);
}
