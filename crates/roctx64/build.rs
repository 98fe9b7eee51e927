fn main() {
    wavetap_link::name("libroctx64.so.4");
    wavetap_link::needs("librocprofiler-sdk-roctx.so.1");
    wavetap_link::versions(&["ROCTX_4.1"]);
}
