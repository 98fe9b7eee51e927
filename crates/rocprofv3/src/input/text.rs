//! A file's bytes as text with Unix line ends, however an editor saved it.

pub const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '«'];

/// Bytes that are no character become U+FFFD, which is harmless in a comment.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.chunks_exact(2).map(|it| unit([it[0], it[1]])).collect::<Vec<_>>())
    };
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        let units = bytes.chunks_exact(4).map(|it| unit([it[0], it[1], it[2], it[3]]));
        units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    // Without a mark, the zeros of the first character, which is ASCII, give the encoding away.
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] => utf32(u32::from_le_bytes),
        [0, 0, ..] => utf32(u32::from_be_bytes),
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    // Text that is pasted from a chat brings its fence. The lines stay, for their numbers.
    let text = text
        .split('\n')
        .map(|line| if line.starts_with("```") { "" } else { line })
        .collect::<Vec<_>>()
        .join("\n");
    // Text that is pasted from a page brings no-break and zero-width spaces, and DOS ends with ^Z.
    text.trim_end_matches(['\x1a', '\0']).replace(['\u{feff}', '\u{200b}'], "").replace('\u{a0}', " ")
}

/// A line's indentation, which in YAML includes the dashes of its lists.
fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t', '-']).len()]
}

pub fn first_indented_by_tab(text: &str) -> Option<usize> {
    text.lines().position(|line| indentation(line).contains('\t')).map(|index| index + 1)
}

pub fn expand_tabs(text: &str, width: usize) -> String {
    let expand = |line: &str| {
        let mut spaces = String::new();
        for character in indentation(line).chars() {
            match character {
                '\t' => spaces += &" ".repeat(width - spaces.len() % width),
                other => spaces.push(other),
            }
        }
        spaces + &line[indentation(line).len()..] + "\n"
    };
    text.lines().map(expand).collect()
}
