//! A faulty description is refused with its file, line and cause.

use wavetap_abi_gen::Description;

fn error(text: &str) -> String {
    Description::parse(&[("x.api".to_owned(), text.to_owned())]).err().expect("the description is faulty")
}

#[test]
fn an_unknown_type_is_named_with_the_call_that_uses_it() {
    assert_eq!(
        error("calls t first_slot=8\n    int f(thing_t *thing)"),
        "x.api:1: f: the type `thing_t` is not described"
    );
}

#[test]
fn an_opaque_type_cannot_be_held_by_value() {
    assert_eq!(
        error("header x.h\nopaque thing_t\nstruct s thing_t thing;"),
        "x.api:3: `thing_t` is opaque, so it can only be pointed to"
    );
}

#[test]
fn a_name_cannot_be_defined_twice() {
    assert_eq!(error("header x.h\nenums e\nhandles e"), "x.api:3: `e` is already defined at x.api:2");
    assert_eq!(error("calls t first_slot=8\n    int f()\n    int f()"), "x.api:1: `f` is listed twice");
}

#[test]
fn a_reference_to_a_missing_table_or_header_is_refused() {
    assert_eq!(error("header x.h\nids t"), "x.api:2: no table is called `t`");
    assert_eq!(error("header x.h\nunion u calls t;"), "x.api:2: no table is called `t`");
    assert_eq!(error("header x.h\ninclude y.h"), "x.api:2: no header is called `y.h`");
}

#[test]
fn broken_syntax_is_quoted() {
    assert_eq!(error("header x.h\nstruct s\n    int a"), "x.api:2: `int a` lacks its `;`");
    assert_eq!(error("header x.h\nstruct s union { int a;"), "x.api:2: a nested record lacks its `};`");
    assert_eq!(error("header x.h\nfunction int f(int)"), "x.api:2: `int` needs both a type and a name");
    assert_eq!(error("header x.h\nenum e E_\n    A=one"), "x.api:2: `one` is not a number");
    assert_eq!(error("header x.h\nclass c"), "x.api:2: `class c` is not a statement");
    assert_eq!(error("enums e"), "x.api:1: a `header` or `foreign` statement must come first");
}

#[test]
fn another_numbering_of_calls_must_fit_their_table() {
    let with_table =
        |rest| error(&format!("calls hip_runtime first_slot=8\n    int f(int a, int b)\n{rest}"));
    assert_eq!(with_table("view v hip_runtime=2"), "x.api:3: `hip_runtime` has fewer than 2 calls");
    assert_eq!(with_table("hip_tracer_ids\n    g"), "x.api:3: `g` is in none of HIP's tables");
    assert_eq!(
        with_table("hip_tracer_ids\n    f 0 4 5: 0"),
        "x.api:3: `f` has 2 arguments, so it needs 2 offsets"
    );
}
