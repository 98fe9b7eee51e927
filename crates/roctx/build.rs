fn main() {
    wavetap_link::name("librocprofiler-sdk-roctx.so.1");
    wavetap_link::needs("librocprofiler-register.so.0");
}
